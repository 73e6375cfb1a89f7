#include "lint/model/forks.h"

const Hole *fork_flag(Truth truth) {
  static const Hole flags[] = {
      {.marks = MARK_FALSE_FOR_FORK, .origin = {ORIGIN_OTHER, "", "a trusted value"}},
      {.marks = MARK_TRUE_FOR_FORK, .origin = {ORIGIN_OTHER, "", "a trusted value"}}};
  return truth == TRUTH_EITHER ? hole_opaque() : &flags[truth == TRUTH_TRUE];
}

static unsigned sole_marks(Word word) {
  return word.count == 1 && word.open && !word.pieces->hole->structure ? word_marks(word) : 0;
}

Truth fork_flag_truth(Word word) {
  unsigned marks = sole_marks(word);
  return marks & MARK_TRUE_FOR_FORK    ? TRUTH_TRUE
         : marks & MARK_FALSE_FOR_FORK ? TRUTH_FALSE
                                       : TRUTH_EITHER;
}

static Truth equality(Word subject, Word other) {
  if (sole_marks(subject) & MARK_HEAD_REPOSITORY && other.count &&
      word_trust(other) < TRUST_CALLER && !(word_marks(other) & MARK_HEAD_REPOSITORY))
    return TRUTH_FALSE;
  Truth truth = word_is(other, "true")    ? fork_flag_truth(subject)
                : word_is(other, "false") ? truth_not(fork_flag_truth(subject))
                                          : TRUTH_EITHER;
  // An empty text equals neither.
  return truth == TRUTH_TRUE && subject.pieces->hole->may & MAY_BE_EMPTY ? TRUTH_EITHER : truth;
}

Truth fork_equality(Word a, Word b) {
  Truth truth = equality(a, b);
  return truth == TRUTH_EITHER ? equality(b, a) : truth;
}
