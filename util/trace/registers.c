// SPDX-License-Identifier: GPL-2.0
#include "util/trace/registers.h"

#include <elf.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/user.h>

#include "arch/arch.h"
#include "lib/cursor.h"
#include "util/bpf/load.h"

DECLARE_EMBEDDED(registers_bpf_o);

#if defined(__x86_64__)

/* Where struct pt_regs has each of perf's registers. The data segments are never sampled. */
static const u8 places[] = {
	10, 5, 11, 12, 13, 14, 4, 19, 16, 18, 17, 20, 0, 0, 0, 0, 9, 8, 7, 6, 3, 2, 1, 0
};

enum { PLACE_OF_PC = 16, PLACE_OF_SP = 19, CODE_SEGMENT_32 = 0x23 };

static size_t place_of(unsigned int reg)
{
	return places[reg];
}

/* This request, unlike that for a register set, has the 64-bit layout for a 32-bit program too. */
static bool read_saved(struct registers *registers, pid_t tid)
{
	struct user_regs_struct regs;

	if (ptrace(PTRACE_GETREGS, tid, NULL, &regs))
		return false;
	memcpy(registers->saved, &regs, sizeof(regs));
	registers->is_narrow = regs.cs == CODE_SEGMENT_32;
	return true;
}

bool registers__skip_call(pid_t tid, s64 result)
{
	return !ptrace(PTRACE_POKEUSER, tid, offsetof(struct user_regs_struct, orig_rax), -1L) &&
	       !ptrace(PTRACE_POKEUSER, tid, offsetof(struct user_regs_struct, rax), result);
}

#else

enum { PLACE_OF_SP = 31, PLACE_OF_PC = 32 };

static size_t place_of(unsigned int reg)
{
	return reg;
}

/* This is arm64's layout. Any other architecture, and a 32-bit program, gives another size. */
static bool read_saved(struct registers *registers, pid_t tid)
{
	struct iovec set = { registers->saved, sizeof(registers->saved) };

	return arch__of_host() == &arch_arm64 && !ptrace(PTRACE_GETREGSET, tid, NT_PRSTATUS, &set) &&
	       set.iov_len == sizeof(registers->saved);
}

bool registers__skip_call(pid_t tid, s64 result)
{
	struct registers registers = {};

	if (!read_saved(&registers, tid))
		return false;
	registers.saved[0] = result;
	return !ptrace(PTRACE_SETREGSET, tid, NT_ARM_SYSTEM_CALL,
		       &(struct iovec){ &(int){ -1 }, sizeof(int) }) &&
	       !ptrace(PTRACE_SETREGSET, tid, NT_PRSTATUS,
		       &(struct iovec){ registers.saved, sizeof(registers.saved) });
}

#endif

bool registers__read_stopped(struct registers *registers, pid_t tid)
{
	*registers = (struct registers){};
	if (!read_saved(registers, tid))
		return false;
	registers->sp = registers->saved[PLACE_OF_SP];
	registers->pc = registers->saved[PLACE_OF_PC];
	return true;
}

struct error *registers__read_blocked(const struct thread_map *threads, struct intmap *saved)
{
	const size_t size = MAX_REGISTERS * sizeof(u64);
	const struct bpf_load_config load = { .object = BPF_OBJECT(registers_bpf_o),
					      .oldest_kernel = "5.15" };
	struct loaded_bpf *bpf __cleanup(loaded_bpf__deletep) = NULL;
	struct outbuf rows __outbuf = {};

	TRY(loaded_bpf__new(&load, &bpf));
	thread_map__for_each(thread, threads)
		TRY(loaded_bpf__store(bpf, "wanted", &thread->tid, &(u8){ true }));
	TRY(loaded_bpf__iterate(bpf, "list_registers", &rows));
	for (struct cursor in = cursor__over(rows.data, rows.len);
	     cursor__has_array(&in, 1, sizeof(u64) + size);) {
		u64 tid = cursor__u64(&in);

		free(intmap__set(saved, tid, xmemdup(cursor__bytes(&in, size), size)));
	}
	return NULL;
}

struct sample_regs registers__sample(const struct registers *registers, u64 mask, u64 *values)
{
	struct sample_regs regs = { registers->is_narrow ? PERF_SAMPLE_REGS_ABI_32 : PERF_SAMPLE_REGS_ABI_64,
				    mask,
				    { (const u8 *)values } };

	for (; mask; mask &= mask - 1) {
		size_t place = place_of(__builtin_ctzll(mask));

		values[regs.values.nr++] = place == PLACE_OF_SP ? registers->sp :
					   place == PLACE_OF_PC ? registers->pc :
								  registers->saved[place];
	}
	return regs;
}
