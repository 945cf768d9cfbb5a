// SPDX-License-Identifier: GPL-2.0
#include "arch/syscalls.h"

const struct syscall_abi *const syscall_abis[] = { &syscall_abi_x86_64, &syscall_abi_arm64, &syscall_abi_i386,
						   NULL };

const struct syscall_abi *arch__syscall_abi(const struct arch *arch)
{
	const struct syscall_abi *const *abi = syscall_abis;

	while (*abi && (*abi)->arch != arch)
		abi++;
	return *abi;
}
