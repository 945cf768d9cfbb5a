/* SPDX-License-Identifier: GPL-2.0 */
/* The tables of system calls. An argument's type says how it is printed, and what BPF copies for it. */
#pragma once

#include "util/trace/decode/types.h"
#include "util/trace/syscall.h"

struct syscall_rows {
	const struct syscall_row *at; /* sorted by name */
	size_t nr;
};

extern const struct syscall_rows common_syscall_rows, i386_syscall_rows;

/* clang-format off */
#define ARG(name, type) { #name, &arg_##type }
#define SYSCALL(name, classes, result, ...) { #name, classes, result, { __VA_ARGS__ } }
#define VARIANT(name, arch, classes, result, ...) { #name "@" #arch, classes, result, { __VA_ARGS__ } }
/* clang-format on */
