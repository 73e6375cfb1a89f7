set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_options(-fstack-protector-strong)
if(EXECVET_SANITIZE)
  add_compile_options(-fsanitize=${EXECVET_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -O1 -g)
  add_link_options(-fsanitize=${EXECVET_SANITIZE})
  add_compile_definitions(EXECVET_SANITIZED)
elseif(CMAKE_BUILD_TYPE MATCHES "^Rel")
  add_compile_options(-U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2)
endif()

# For the project's own code, not for the grammars that are compiled in.
add_library(execvet_options INTERFACE)
target_include_directories(execvet_options INTERFACE ${PROJECT_SOURCE_DIR}
                           ${PROJECT_BINARY_DIR}/generated)
target_compile_definitions(execvet_options INTERFACE _GNU_SOURCE _DARWIN_C_SOURCE
                           EXECVET_VERSION="${PROJECT_VERSION}")
target_compile_options(execvet_options INTERFACE
  -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wformat=2 -Wstrict-prototypes
  -Wmissing-prototypes -Wvla -Wundef -Wwrite-strings -Wimplicit-fallthrough -Wno-overlength-strings
  $<$<BOOL:${EXECVET_WERROR}>:-Werror>)
