// Commands that the runner or an action builds from a line of arguments, with no shell: a
// container's `args`, and inputs such as `options`.
#pragma once

#include "lint/formats/github/reader.h"

// `action` is the step's `uses`, in lower case and without its version.
void github_run_argument_lines(const Scope *scope, const YamlNode *step, Str action);
// `root` is that of an action that is a container.
const Data *github_run_container_action(const Scope *scope, const YamlNode *root,
                                        const Data *outputs);
// A `shell` that is a command line, with `{0}` for the script.
void github_run_shell_line(const Scope *scope, const YamlNode *shell, Word folder);
// A job's container and its services.
void github_create_containers(const Scope *scope, const YamlNode *job);
