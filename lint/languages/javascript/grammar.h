#pragma once

#include "lint/syntax/syntax_cache.h"

TreeParser javascript_parse;
