#include "lint/model/language.h"

const Language *const languages[] = {&language_shell,      &language_python, &language_javascript,
                                     &language_powershell, &language_make,   NULL};
