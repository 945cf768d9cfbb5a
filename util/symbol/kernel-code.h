/* SPDX-License-Identifier: GPL-2.0 */
/* For disassembling the kernel and its modules as they ran, which needs no file of either. Any thread may
 * ask. */
#pragma once

#include <gelf.h>

#include "util/symbol/object.h"

/*
 * Reads from the recording's copy of kcore or, if there is none and no vmlinux either, from the running
 * kernel. Also gives a header that names the machine. False for other objects, and unless all the bytes are
 * there.
 */
bool object__read_running_code(struct object *object, u64 offset, void *to, size_t len, GElf_Ehdr *header);

/* The symbol at an address that such code refers to, in whichever of the kernel and its modules; or NULL. */
const struct symbol *object__find_kernel_symbol(struct object *object, u64 address);
