# Quick runs of the oracle. README.md has the long ones.
foreach(language shell python javascript powershell)
  add_test(NAME oracle_${language} COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/oracle.py
           --language ${language} --execvet $<TARGET_FILE:execvet>)
  set_tests_properties(oracle_${language} PROPERTIES LABELS oracle SKIP_RETURN_CODE 77)
endforeach()
add_test(NAME oracle_verdicts COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/verdicts.py
         --execvet $<TARGET_FILE:execvet>)
set_tests_properties(oracle_verdicts PROPERTIES LABELS oracle)
