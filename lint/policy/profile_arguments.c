// git, curl and kubectl can each be told to do what their profile was written to prevent. The
// catalog tags those options and the walker finds them, in whatever spelling.
#include "lint/policy/profile_arguments.h"

#include "base/url.h"

static Span option_span(const Walk *walk, const OptionUse *use) {
  return walk->command->words.items[use->word].span;
}

static void refuse_option(const Walk *walk, const OptionUse *use, const char *reason,
                          const char *help, Sink *sink) {
  profile_refuse(sink, option_span(walk, use), help, "`%.*s %s` %s", STR_ARG(walk->program),
                 str_excerpt(sink->arena, use->written.len ? use->written : use->name), reason);
}

// An open value is only refused for what its known start already shows.
static bool is_refused(const ValueUse *use) {
  Str start = use->value.prefix;
  switch (use->spec->kind) {
  case KIND_RUNS:
    return true;
  case KIND_PREFIX:
    return start.len && value_is_active(use);
  case KIND_SETTING:
    return (!use->value.open || str_contains(start, "=")) && value_is_active(use);
  case KIND_FIELD:
  case KIND_MATCHES:
    return !use->value.open && value_is_active(use);
  default:
    return false;
  }
}

static void judge_active_values(const Walk *walk, const char *reason, Sink *sink) {
  VEC_EACH (const ValueUse, use, walk->values) {
    if (use->option.len && is_refused(use))
      profile_refuse(sink, walk->command->words.items[use->word].span, "leave the option out",
                     "`%.*s %s %s` %s", STR_ARG(walk->program),
                     str_excerpt(sink->arena, use->option), word_excerpt(sink->arena, use->value),
                     reason);
  }
}

static Span subcommand_span(const Walk *walk) {
  for (size_t i = 0; i < walk->command->words.count; i++)
    if (walk->arguments[i].role == ROLE_SUBCOMMAND)
      return walk->command->words.items[i].span;
  return walk->command->span;
}

// The catalog's keys, and those that say where a remote is.
static bool is_refused_key(Arena *arena, const Walk *walk, Str setting) {
  const OptionSpec *option = grammar_option(grammar_program(walk->grammar), STR("-c"));
  Str key = str_lower(arena, str_slice(setting, 0, str_find_char(setting, '=')));
  return value_spec_lists(option->values, key, false) ||
         (str_starts_with(key, "remote.") &&
          (str_ends_with(key, ".url") || str_ends_with(key, ".pushurl")));
}

static void judge_git_settings(const Walk *walk, Sink *sink) {
  const char *help = "leave the setting out, or make it yourself, outside the sandbox";
  VEC_EACH (const ValueUse, use, walk->values)
    if (use->option.len && use->spec->kind == KIND_SETTING && !use->value.open &&
        is_refused_key(sink->arena, walk, use->value.prefix))
      profile_refuse(sink, walk->command->words.items[use->word].span, help,
                     "`git %s %s` can run code or reach credentials",
                     str_excerpt(sink->arena, use->option), word_excerpt(sink->arena, use->value));
  if (!str_starts_with(walk->subcommand, "config"))
    return;
  VEC_EACH (const OptionUse, use, walk->options) {
    if (str_in(use->name, "--get --get-all --get-regexp --get-urlmatch --unset --unset-all"))
      return;
    if (str_starts_with(use->name, "--ren"))
      refuse_option(walk, use, "can turn any key into one that runs code", help, sink);
  }
  // A key is set when a value follows it.
  Words operands = walk->operands;
  size_t key = operands.count && word_is(operands.items[0], "set");
  while (key < operands.count && str_starts_with(operands.items[key].prefix, "-"))
    key++;
  if (key + 1 < operands.count && !operands.items[key].open &&
      is_refused_key(sink->arena, walk, operands.items[key].prefix))
    profile_refuse(sink, operands.items[key].span, help,
                   "`git config %s` sets a key that can run code or reach credentials",
                   word_excerpt(sink->arena, operands.items[key]));
}

static bool only_lists_remotes(const Walk *walk) {
  return str_is(walk->subcommand, "remote get-url") ||
         (str_is(walk->subcommand, "remote") && !walk->operands.count &&
          str_in(VEC_LAST(walk->command->words).prefix, "remote -v --verbose"));
}

static void judge_git(const Walk *walk, Sink *sink) {
  const char *help = "fetch what is needed first, outside the sandbox";
  const OptionUse *remote = walk_tagged_option(walk, "network");
  if (walk->subcommand.len && walk_has_tag(walk, "network") && !only_lists_remotes(walk))
    profile_refuse(sink, subcommand_span(walk), help,
                   "`git %.*s` works with other repositories, which the profile does not allow",
                   STR_ARG(walk->subcommand));
  else if (remote)
    refuse_option(walk, remote, "works with other repositories, which the profile does not allow",
                  help, sink);
  judge_git_settings(walk, sink);
  judge_active_values(walk, "can run code or reach credentials", sink);
}

// kubectl reads `_` in an option's name as `-`.
static const OptionSpec *kubectl_option(Arena *arena, const Walk *walk, const OptionUse *use) {
  const char *name = str_translated(arena, use->name, '_', '-');
  return use->known ? use->spec : grammar_option(walk->grammar, str_from(name));
}

static void judge_kubectl(const Walk *walk, Sink *sink) {
  VEC_EACH (const OptionUse, use, walk->options)
    if (option_has_tag(kubectl_option(sink->arena, walk, use), "identity"))
      refuse_option(walk, use,
                    "changes the cluster or the identity, which the profile does not allow",
                    "set KUBECONFIG for the runner, and keep it with `keep_env`", sink);
}

static void judge_host(const Policy *policy, const Url *url, Span span, Sink *sink) {
  Arena *arena = sink->arena;
  const Host *host = &url->host;
  HostGrants grants = profile_host_grants(arena, policy);
  // A public address is no reason to trust a name that only a private network resolves.
  grants.any_public = grants.any_public && !host_is_internal(host);
  if (host_judge_port(&grants, host, url->port) == HOST_ALLOWED)
    return;
  const char *name = str_excerpt(arena, host->name);
  const char *grant = host_grant_text(arena, host, url->port);
  if (!host_can_be_granted(&grants, host))
    profile_refuse(sink, span, "only a profile with `posture: privileged` and no hosts reaches it",
                   "`%s` is not a public address", name);
  else
    profile_refuse(
        sink, span,
        arena_format(arena, "add `--allow-host %s`, or list it under `net.connect`", grant),
        "the profile `%s` does not grant the host `%s`", str_excerpt(arena, policy->profile->name),
        host_is_listed(&grants, host, 0) ? grant : name);
}

static Str authority_of(Str url) {
  size_t slashes = str_find(url, STR("://"), 0);
  url = str_skip(url, slashes == STR_NOT_FOUND ? 0 : slashes + strlen("://"));
  return str_slice(url, 0, str_find_char(url, '/'));
}

// curl takes a URL with no scheme for http, unless its host begins with the name of a protocol.
static bool may_be_another_scheme(Arena *arena, Str text) {
  Str scheme = str_lower(arena, url_scheme(text));
  if (scheme.len)
    return !str_in(scheme, "http https");
  Str authority = str_slice(text, 0, str_find_char(text, '/'));
  Str host = str_skip(authority, str_find_last_char(authority, '@') + 1);
  Str label = str_slice(host, 0, str_find_char(host, '.'));
  return str_ends_with(authority, ":") || str_contains(authority, "{") ||
         (str_contains(authority, "[") && !str_starts_with(host, "[")) ||
         (label.len < host.len && str_in(str_lower(arena, label), "ftp dict ldap imap smtp pop3"));
}

// The part of an open word that settles its host: nothing until the authority has ended.
static Str settled_start(Word word) {
  if (word_is_known(word))
    return word.prefix;
  size_t slashes = str_find(word.prefix, STR("://"), 0);
  size_t end = str_find(word.prefix, STR("/"), slashes == STR_NOT_FOUND ? 0 : slashes + 3);
  return end == STR_NOT_FOUND ? STR("") : word.prefix;
}

// `--next` starts again from the defaults.
static bool expands_globs(const Walk *walk) {
  VEC_EACH (const OptionUse, use, walk->options)
    if (str_is(use->written, "--no-globoff"))
      return true;
  return !walk_option(walk, "--globoff") || walk_option(walk, "--next");
}

static void judge_url(const Policy *policy, const Walk *walk, Word word, Sink *sink) {
  Arena *arena = sink->arena;
  const char *shown = word_excerpt(arena, word);
  Str text = settled_start(word);
  if ((text.len || url_scheme(word.prefix).len) && may_be_another_scheme(arena, word.prefix)) {
    profile_refuse(sink, word.span, "begin the URL with `https://` or `http://`",
                   "`%s` is not an http or https URL, and the profile allows no other scheme",
                   shown);
    return;
  }
  if (word.open && !text.len)
    return;
  Url url = {0};
  const char *problem = url_parse(arena, text, "http", &url);
  bool globs = str_contains_any(problem ? text : url.target, "{}[]");
  // With every host open, all that matters is that the URL names one host.
  if (profile_has_open_network(policy) &&
      !(problem && str_contains_any(authority_of(text), "{}[]")))
    return;
  if (globs && expands_globs(walk))
    profile_refuse(sink, word.span, "write one URL, or add `--globoff`",
                   "curl expands the braces or brackets in `%s` to other URLs", shown);
  else if (problem)
    profile_refuse(sink, word.span, "write it as `https://host/path`",
                   "the host of `%s` cannot be judged: %s", shown, problem);
  else if (url.has_user)
    profile_refuse(sink, word.span, "send credentials in a header",
                   "the URL for `%s` holds a user name, which can disguise its host",
                   str_excerpt(arena, url.host.name));
  else
    judge_host(policy, &url, word.span, sink);
}

static bool writes_no_file(const OptionUse *use) {
  if (!option_has_tag(use->spec, "output") || !use->values.count)
    return false;
  return word_is(use->values.items[0], "-") || word_is(use->values.items[0], "/dev/null") ||
         word_is(use->values.items[0], "/dev/stdout");
}

static void judge_curl_option(const Policy *policy, const Walk *walk, const OptionUse *use,
                              Sink *sink) {
  bool uses_file = option_has_tag(use->spec, "local-file") || option_has_tag(use->spec, "output");
  if (!use->known)
    refuse_option(walk, use, "is not an option that execvet knows, so it cannot be judged",
                  "spell it as curl's manual does, or leave it out", sink);
  else if (str_in(use->name, "--location-trusted --proto --proto-redir"))
    refuse_option(walk, use, "widens where a request or its credentials can go",
                  "leave the option out", sink);
  else if (str_is(use->name, "--data-raw") && use->values.count &&
           str_starts_with(use->values.items[0].prefix, "@") &&
           word_trust(use->values.items[0]) == TRUST_TRUSTED)
    refuse_option(walk, use, "has a value that looks like the name of a file to send",
                  "write the `@` as `%40`", sink);
  else if (uses_file && !writes_no_file(use) && !str_is(use->name, "--cacert"))
    refuse_option(walk, use, "reads or writes a local file, which the profile does not allow",
                  "give data in the argument itself, and take the answer from standard output",
                  sink);
  else if (option_has_tag(use->spec, "reroutes"))
    refuse_option(walk, use, "can send the request elsewhere than its URL says",
                  "leave the option out", sink);
  else if (option_has_tag(use->spec, "redirects") && !profile_has_open_network(policy))
    refuse_option(walk, use, "follows redirects to hosts that were not judged",
                  "ask for the final URL", sink);
  else if (option_has_tag(use->spec, "url") && use->values.count)
    judge_url(policy, walk, use->values.items[0], sink);
}

static void judge_curl(const Policy *policy, const Walk *walk, Sink *sink) {
  VEC_EACH (const OptionUse, use, walk->options)
    judge_curl_option(policy, walk, use, sink);
  judge_active_values(walk, "reads or writes a local file", sink);
  VEC_EACH (const Word, operand, walk->operands)
    judge_url(policy, walk, *operand, sink);
}

// Whether a word of shell text that is not known yet stands where it could be an option or a URL.
static bool may_hide_option(const Walk *walk) {
  for (size_t i = 0; i < walk->command->words.count; i++) {
    Word word = walk->command->words.items[i];
    Argument argument = walk->arguments[i];
    if (word.open && (!str_is(walk->program, "git") || !walk->subcommand.len ||
                      (argument.reads_options && argument.role != ROLE_OPTION_VALUE)))
      return true;
  }
  return false;
}

// Behind `xargs`, words come from standard input after the verdict.
static void judge_late_words(const Walk *walk, Sink *sink) {
  VEC_EACH (const Word, word, walk->command->words)
    if (!word_is_known(*word))
      profile_refuse(sink, word->span, "give the arguments on the command line, or with `--bind`",
                     "the arguments of `%.*s` are not all known before it starts",
                     STR_ARG(walk->program));
}

// A granted program may hand its words to bash.
static void judge_socket_paths(const Walk *walk, Sink *sink) {
  VEC_EACH (const Word, word, walk->command->words)
    if (str_contains(word->prefix, "/dev/tcp/") || str_contains(word->prefix, "/dev/udp/"))
      profile_refuse(sink, word->span, "use `curl`, with the host granted",
                     "`%s` names a raw network connection", word_excerpt(sink->arena, *word));
}

void profile_judge_arguments(const Policy *policy, const Walk *walk, Sink *sink) {
  judge_socket_paths(walk, sink);
  if (str_is(walk->program, "git"))
    judge_git(walk, sink);
  else if (str_is(walk->program, "curl"))
    judge_curl(policy, walk, sink);
  else if (str_in(walk->program, "kubectl oc"))
    judge_kubectl(walk, sink);
  else
    return;
  if (walk->command->setting->running &&
      (walk->command->wrapper || !walk->command->in_shell || may_hide_option(walk)))
    judge_late_words(walk, sink);
}
