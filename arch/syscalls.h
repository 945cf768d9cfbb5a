/* SPDX-License-Identifier: GPL-2.0 */
/* How an architecture numbers its system calls, and lays out what they take. */
#pragma once

#include "arch/arch.h"

#define SYSCALL_MAX_ARGS 6

struct syscall_abi {
	const struct arch *arch;
	const char *const *names; /* by number; NULL in a gap */
	u32 nr_names;

	struct {
		u8 mode_at, device_at, size_at;
	} stat; /* with a 64-bit st_size, so struct stat64 on i386 */
	u8 epoll_event_size;

	/* Indices of 64-bit words in the kernel's struct pt_regs. */
	u8 arg_regs[SYSCALL_MAX_ARGS];
	u8 number_reg;

	const struct syscall_abi *compat; /* of 32-bit processes, if we have its numbers */
};

extern const struct syscall_abi syscall_abi_x86_64, syscall_abi_i386, syscall_abi_arm64;

/* Ends with NULL. */
extern const struct syscall_abi *const syscall_abis[];

/* NULL for an architecture that we have no numbers for, or for NULL. */
const struct syscall_abi *arch__syscall_abi(const struct arch *arch);
