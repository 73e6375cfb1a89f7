#include "lint/policy/variables.h"

#include "catalog/tables/reserved_variables.h"

static bool covers_by_prefix(const DangerousVariablesRow *row, Str name) {
  if (row->name[0] != str_at(name, 0))
    return false;
  Str pattern = str_from(row->name);
  Str prefix = str_slice(pattern, 0, pattern.len - 1);
  return str_ends_with(pattern, "*") && str_equals(str_slice(name, 0, prefix.len), prefix);
}

const DangerousVariablesRow *variable_danger(Str name) {
  const DangerousVariablesRow *row = catalog_dangerous_variables_find(name);
  for (size_t i = 0; !row && i < CATALOG_DANGEROUS_VARIABLES_COUNT; i++)
    if (covers_by_prefix(&catalog_dangerous_variables[i], name))
      row = &catalog_dangerous_variables[i];
  return row;
}

bool variable_is_stripped_by_nika(Str name) {
  const DangerousVariablesRow *row = catalog_dangerous_variables_find(name);
  return row && row->nika == DANGEROUS_VARIABLES_NIKA_YES;
}

bool variable_is_barred_from_tasks(Str name) {
  const DangerousVariablesRow *row = variable_danger(name);
  return row && row->nika != DANGEROUS_VARIABLES_NIKA_NO;
}

bool variable_may_become_dangerous(Str start) {
  for (size_t i = 0; i < CATALOG_DANGEROUS_VARIABLES_COUNT; i++)
    if (str_equals(str_slice(str_from(catalog_dangerous_variables[i].name), 0, start.len), start))
      return true;
  return variable_danger(start) != NULL;
}

bool variable_is_forbidden(Str name) {
  return variable_danger(name) && !str_is(name, "PATH");
}

const char *variable_reservation(Str name) {
  for (size_t i = 0; i < CATALOG_RESERVED_VARIABLES_COUNT; i++) {
    Str pattern = str_from(catalog_reserved_variables[i].name);
    size_t length = str_ends_with(pattern, "*") ? pattern.len - 1 : SIZE_MAX;
    if (str_equals(str_slice(name, 0, length), str_slice(pattern, 0, length)))
      return catalog_reserved_variables[i].effect;
  }
  return NULL;
}

bool variable_can_be_kept(Str name) {
  return str_is_name(name) && !variable_is_stripped_by_nika(name) &&
         !(variable_is_forbidden(name) && variable_reservation(name));
}

bool variable_is_run_by_bash(Str name) {
  return str_starts_with(name, "BASH_FUNC_") ||
         str_in(name, "PS0 PS1 PS2 PS4 PROMPT_COMMAND BASH_ENV BASH_ALIASES BASH_CMDS SHELLOPTS");
}

bool variable_changes_bash(Str name) {
  return str_starts_with(name, "BASH") || str_in(name, "ENV IFS PS4 SHELLOPTS");
}
