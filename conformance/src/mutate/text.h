/* The five ways to spoil a text. Each returns it unchanged if it offers nothing to spoil. */
#pragma once

#include "common/arena.h"

typedef struct str text_edit(struct arena *arena, struct str text);

text_edit text_drop;
text_edit text_repeat;
/* Keeps the first half. */
text_edit text_cut;
/* Exchanges the first two lines. */
text_edit text_swap;
/* Changes the last ASCII letter or digit to its neighbour. */
text_edit text_alter;
