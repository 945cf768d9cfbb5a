/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The tables that give the line of each instruction of a code object. 3.9, 3.10 and 3.11 each have a format.
 */
#pragma once

#include "lib/cursor.h"
#include "lib/vec.h"

/* The instructions from the end of the range before up to `end`, which is an offset in bytes. */
struct python_line {
	u32 end;
	s32 line; /* 0 for code that is of no line */
};

typedef VEC(struct python_line) python_lines;

/* A damaged table gives wrong lines, and nothing worse. */
void python_lines__parse(python_lines *lines, struct cursor table, u64 minor, s32 first_line);

/* 0 if it is not known. */
s32 python_lines__find(const python_lines *lines, u64 offset);
