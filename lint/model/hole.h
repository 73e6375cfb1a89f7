// A hole is a part of a word whose text is decided elsewhere: who decides it, what it may hold, and
// how it got here. Holes are immutable; each function returns a new one, or the same if unchanged.
#pragma once

#include "base/buffer.h"
#include "base/source.h"

// Ordered from harmless to worst.
typedef enum { TRUST_TRUSTED, TRUST_UNKNOWN, TRUST_CALLER, TRUST_OUTSIDER } Trust;

// What a hole's text may do. A source or a check rules dangers out by leaving their bits clear.
enum {
  MAY_LEAD_DASH = 1 << 0,  // begin with `-` or `+`
  MAY_LEAD_SIGIL = 1 << 1, // begin with other punctuation that programs act on: @ < | ! and so on
  MAY_DASH = 1 << 2,       // hold a dash anywhere, so that a part cut from it may begin with one
  MAY_SPACE = 1 << 3,      // hold a space or a tab
  MAY_NEWLINE = 1 << 4,
  MAY_SYNTAX =
      1 << 5, // hold what shells and interpreters act on: quotes, $ ` ; & | < > ( ) \ * ...
  MAY_EQUALS = 1 << 6,  // hold `=`
  MAY_SLASH = 1 << 7,   // hold `/` or `:`, and so be any path or URL
  MAY_LETTERS = 1 << 8, // hold letters of its chooser's choice, and so name a program or a variable
  MAY_BE_EMPTY = 1 << 9,
  MAY_LEAD = MAY_LEAD_DASH | MAY_LEAD_SIGIL,
  MAY_ANYTHING = (1 << 10) - 1,
  // What git allows in a branch or tag name.
  MAY_BRANCH_NAME = MAY_ANYTHING & ~(MAY_SPACE | MAY_NEWLINE | MAY_BE_EMPTY),
  MAY_ONE_LINE = MAY_ANYTHING & ~MAY_NEWLINE,
};

// Other things known about a hole.
enum {
  MARK_REPORTED = 1 << 0,     // its splice was reported; one cause gives one injection finding
  MARK_SHELL_QUOTED = 1 << 1, // quoted for one round of shell parsing (shlex.quote, printf %q)
  MARK_DOWNLOAD = 1 << 2,     // it came from the network
  MARK_FRESH_FOLDER = 1 << 3, // the path of a new temporary folder
  MARK_SECRET = 1 << 4,       // never show its value
  MARK_PULL_REQUEST = 1 << 5, // it names a pull request's code: its commit, branch or repository
  MARK_ESCAPED = 1 << 6,      // the script has put a backslash before its quotes or delimiters
  MARK_OWN_OPTION = 1 << 7,   // it may also be an option that the script wrote: `${1:---all}`
  MARK_MANY_WORDS = 1 << 8,   // a list, joined with spaces
  // No line begins with a dash, nor with a sigil unless the first may.
  MARK_FIXED_LINE_STARTS = 1 << 9,
  MARK_ARTIFACT = 1 << 10,      // it was read from another run's artifact
  MARK_CHECKED_OUT = 1 << 11,   // it was read from a pull request's code
  MARK_KEPT_WHOLE = 1 << 12,    // quoted, and quotes around it do not undo that: Bun's `$`
  MARK_TOP_FOLDER = 1 << 13,    // an archive that keeps its files in one folder, as GitHub's do
  MARK_HAD_TO_EXIST = 1 << 14,  // a caller's value that had to name a file or a commit
  MARK_LITERAL = 1 << 15,       // a script has written it as JSON, or as Python's `repr` does
  MARK_NUL_ENDED = 1 << 16,     // records that end in NUL, which a filter of lines takes for one
  MARK_GIT_HASH = 1 << 17,      // git shortens one to no fewer than seven digits
  MARK_MAY_BE_MADE = 1 << 18,   // whoever chooses it can also make a file of that name
  MARK_TRUE_FOR_FORK = 1 << 19, // a truth value, in a run for a fork's pull request
  MARK_FALSE_FOR_FORK = 1 << 20,
  MARK_HEAD_REPOSITORY = 1 << 21, // it names the repository that a pull request comes from
  MARK_NAMES_ISSUE = 1 << 22,     // it may be the number or the address of the event's issue
  MARK_QUOTED_TWICE = 1 << 23,    // with MARK_SHELL_QUOTED: for a second round too
  MARK_CHOSEN_SOURCE = 1 << 24,   // it was read from a clone, or an address that an outsider names
  MARK_FOREIGN_FILE = MARK_ARTIFACT | MARK_CHECKED_OUT | MARK_CHOSEN_SOURCE, // any of them
};

// One step on the way from a source. The source has no `previous`.
typedef struct FlowStep {
  const struct FlowStep *previous;
  Span span;
  const char *message;
  uint32_t length; // of the chain that ends here
  // Few steps are ever shown, so the name is put in the message only when a finding is reported:
  // before it at the source, and after it elsewhere.
  Str name;
  bool is_source;
} FlowStep;

typedef enum {
  ORIGIN_OTHER,
  ORIGIN_VARIABLE,    // a variable of the environment
  ORIGIN_ARGUMENTS,   // all of a script's arguments
  ORIGIN_ARGUMENT,    // what a script takes from them: `$1`, an option's value
  ORIGIN_EVENT,       // a field of the event that started a workflow
  ORIGIN_PLACEHOLDER, // a gap in an instruction, which the model fills in
  ORIGIN_OUTPUT,      // what the program `name` gives; `label` says what that is, in plain words
  ORIGIN_FILE,        // a file that is read; `name` is its path on the disk
  ORIGIN_PATH, // the name of a file; `name` is its path on the disk, with `*` for what is not known
} OriginKind;

// Where a value comes from. Decisions look at `kind` and `name`; `label` is only ever shown.
typedef struct {
  OriginKind kind;
  const char *name;  // what the author wrote for it: a variable's name, a context path, a command
  const char *label; // "github.event.issue.title", "$1", "standard input"
} Origin;

static inline bool origin_is(Origin origin, OriginKind kind, const char *name) {
  return origin.kind == kind && strcmp(origin.name, name) == 0;
}

typedef struct Hole {
  Trust trust;
  unsigned may;
  unsigned marks;
  Origin origin;
  const FlowStep *flow;
  // For a trusted hole that names a file or folder of this repository: its path, as it is shown.
  const char *repository_path;
  // The text that it has unless someone overrides it: the `make` of `${MAKE:-make}`. May be empty.
  Str usual;
  // For JSON text: what it holds, member by member.
  const struct Data *structure;
  // For whole lines: the trusted text that each begins with. A summary does not keep it.
  const struct Word *line_start;
  // Where branches joined: what else the hole may be, always of better trust.
  const struct Hole *weaker;
  // At run time, the text itself. `may` then describes this text.
  bool has_value;
  Str value;
} Hole;

// A value at its source. `why` completes the first step of the flow ("`origin` <why>"), and may be
// null for a trusted one.
const Hole *hole_from(Arena *arena, Trust trust, unsigned may, Origin origin, Span span,
                      const char *why);
// The same for an origin of no special kind.
const Hole *hole_new(Arena *arena, Trust trust, unsigned may, const char *name, Span span,
                     const char *why);
// A trusted variable that holds `path` of this repository: `$0`, `github.action_path`. It may be
// null.
const Hole *hole_for_path(Arena *arena, const char *variable, const char *path);
// Whether it is the absolute name of one known file. False for null.
static inline bool hole_is_exact_path(const Hole *hole) {
  return hole && hole->origin.kind == ORIGIN_PATH && hole->trust == TRUST_TRUSTED;
}
// Whether the agent or the runner always sets it, so that a default is never used. False for null.
bool hole_is_always_set(const Hole *hole);
// Trusted text that is not known.
extern const Hole opaque_hole;
static inline const Hole *hole_opaque(void) {
  return &opaque_hole;
}

// The worst untrusted alternative that may do one of `dangers`, or null. Rules ask this.
const Hole *hole_threat(const Hole *hole, unsigned dangers);

// Adds a step to the flow. Long flows keep their start and their latest step.
const Hole *hole_step(Arena *arena, const Hole *hole, Span span, const char *message, Str name);
// The flow with each step's name in its message.
const FlowStep *flow_written_out(Arena *arena, const FlowStep *flow);
// Where the flow begins. Null for null.
const FlowStep *flow_source(const FlowStep *flow);
// After a check or a conversion: only the dangers in `allowed` remain.
const Hole *hole_confine(Arena *arena, const Hole *hole, unsigned allowed);
// Any part cut from the hole, or any rearrangement of its characters.
const Hole *hole_part(Arena *arena, const Hole *hole);
// After a step that can bring in `dangers`, such as decoding or joining lines.
const Hole *hole_widen(Arena *arena, const Hole *hole, unsigned dangers);
const Hole *hole_mark(Arena *arena, const Hole *hole, unsigned set, unsigned clear);
const Hole *hole_with_value(Arena *arena, const Hole *hole, Str value);
// Either of the two. One may be null.
const Hole *hole_join(Arena *arena, const Hole *a, const Hole *b);
// Whether `other`, with only the dangers in `allowed`, would add no threat and change no mark.
// `hole` may be null.
bool hole_covers(const Hole *hole, const Hole *other, unsigned allowed);

// The MAY_ bits that describe exactly this text.
unsigned dangers_of_text(Str text);
// Those of any part of a text that has the dangers in `may`.
unsigned dangers_of_a_part(unsigned may);
// Appends `{name}`, without the characters that would split a path, an address or a pattern.
void hole_add_key(Buffer *key, const Hole *hole);
// The origin as a message names it: in backquotes, unless it is plain words.
const char *origin_text(Arena *arena, Origin origin);
// "an outsider", "the caller"...
const char *trust_chooser(Trust trust);
