# What `cmake --install` and CPack deliver beside the library. docs/installing.md lists it.
set(data ${CMAKE_INSTALL_DATADIR})
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)

install(TARGETS execvet)
install(FILES docs/execvet.schema.json DESTINATION ${data}/execvet)
install(DIRECTORY docs/ TYPE DOC FILES_MATCHING PATTERN *.md PATTERN *.json PATTERN *.png)

# Fills a template from the program's own tables, and installs it as folder/name.
function(execvet_manual template folder name)
  set(input ${PROJECT_SOURCE_DIR}/packaging/templates/${template})
  set(output ${PROJECT_BINARY_DIR}/manuals/${template})
  add_custom_command(OUTPUT ${output} COMMAND execvet --make-manual ${input} ${output}
                     DEPENDS execvet ${input} VERBATIM)
  install(FILES ${output} DESTINATION ${folder} RENAME ${name})
  set(manuals ${manuals} ${output} PARENT_SCOPE)
endfunction()

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/manuals)
execvet_manual(execvet.1 ${CMAKE_INSTALL_MANDIR}/man1 execvet.1)
execvet_manual(execvet.bash ${data}/bash-completion/completions execvet)
execvet_manual(execvet.zsh ${data}/zsh/site-functions _execvet)
execvet_manual(execvet.fish ${data}/fish/vendor_completions.d execvet.fish)
add_custom_target(manuals ALL DEPENDS ${manuals})

function(execvet_notice name path)
  install(FILES ${EXECVET_VENDOR_DIR}/${path} DESTINATION ${CMAKE_INSTALL_DOCDIR}/notices
          RENAME ${name}.txt)
endfunction()

execvet_notice(tree-sitter tree-sitter/package/LICENSE)
execvet_notice(unicode-icu tree-sitter/package/vendor/tree-sitter/lib/src/unicode/LICENSE)
execvet_notice(tree-sitter-bash tree-sitter-bash/package/LICENSE)
execvet_notice(tree-sitter-python tree-sitter-python/package/LICENSE)
execvet_notice(tree-sitter-typescript tree-sitter-typescript/package/LICENSE)
execvet_notice(tree-sitter-powershell tree-sitter-powershell/package/LICENSE)
execvet_notice(tree-sitter-json tree-sitter-json/package/LICENSE)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT EXECVET_SANITIZE)
  include(cmake/StaticProgram.cmake)
endif()

set(CPACK_GENERATOR TGZ)
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()
string(TOLOWER "execvet-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}"
       CPACK_PACKAGE_FILE_NAME)
set(CPACK_PACKAGE_CONTACT "Unspecified" CACHE STRING "The .deb's maintainer, as NAME <ADDRESS>")
set(CPACK_PACKAGE_DESCRIPTION
    "Finds where an untrusted value can become shell code, an option or the program
itself in GitHub Actions, Nika workflows and agent skills, and enforces the
same rules in a kernel sandbox when it runs a command.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/packaging/staged_files.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS jq) # for a Nika task's `extract`
include(CPack)
