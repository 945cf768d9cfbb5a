/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Names of threads, files and symbols are arbitrary bytes. Escaped, they are valid UTF-8 that holds
 * no control character, so they cannot forge a line of output or drive a terminal. Escaping an
 * escaped name changes nothing.
 */
#pragma once

#include "lib/outbuf.h"

bool escape__is_needed(const char *text);

/* How many of the first bytes need no escaping. */
size_t escape__printable_prefix(const char *text, size_t len);

/* The length of the printable UTF-8 character beyond ASCII that starts here, or 0 if there is none. */
size_t escape__decode_multibyte(const u8 *text, size_t left, u32 *character);

/* Writes \n, \r, \t or \xNN for each byte that is not printable. */
void outbuf__escaped_bytes(struct outbuf *out, const char *text, size_t len);
void outbuf__escaped(struct outbuf *out, const char *text);

char *escape__dup(const char *text) __must_check;
