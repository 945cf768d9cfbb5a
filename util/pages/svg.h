/* SPDX-License-Identifier: GPL-2.0 */
/* Text in the still pictures, whose font has a fixed width. It must have been escaped (lib/escape.h). */
#pragma once

#include "lib/outbuf.h"

#define SVG_LETTER_WIDTH 6.7
#define SVG_MIN_LETTERS 3

void svg__put_text(struct outbuf *out, const char *text, size_t len);

/* Cuts the text to that many letters, of which the last is then an ellipsis. */
void svg__put_fitted(struct outbuf *out, const char *text, size_t nr_letters);
