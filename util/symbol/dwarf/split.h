/* SPDX-License-Identifier: GPL-2.0 */
/* Split DWARF: the main file has a skeleton of each unit and its lines, and a .dwo file has its entries. */
#pragma once

#include "util/symbol/dwarf/unit.h"

/*
 * The split unit that a skeleton stands for, in a file that the caller deletes. NULL if this is no skeleton,
 * or if the file is missing or from another build.
 */
struct unit *unit__open_split(const struct unit *skeleton);

#define SPLIT_COPY_PREFIX "split."

struct split_file {
	char *path;
	/* Under which it is sought in the folder `copies` of a struct debug_info_config. */
	char *name_of_copy;
};

typedef VEC(struct split_file) split_files;

/* Appends a program's .dwp, or else those of its .dwo files that can be found. */
void debug_info__list_split_files(struct debug_info *info, split_files *files);
void split_files__exit(split_files *files);
