// SPDX-License-Identifier: GPL-2.0
/* The kernel reports only the programs that are loaded later. Listing the others is quicker than kallsyms. */
#include "util/machine/bpf-programs.h"

#include <sys/syscall.h>
#ifdef HAVE_LIBBPF
#include <bpf/btf.h>
#endif

#include "lib/file.h"
#include "util/event/abi-bpf.h"

/* The kernel's limit. */
#define MAX_FUNCTIONS 256

struct loaded_program {
	struct kernel_bpf_prog_info info;
	u64 starts[MAX_FUNCTIONS];
	u32 sizes[MAX_FUNCTIONS];
	u8 tags[MAX_FUNCTIONS][BPF_TAG_SIZE];
	struct kernel_bpf_func_info functions[MAX_FUNCTIONS];
};

static int bpf_call(enum bpf_cmd command, union bpf_attr *attr)
{
	return (int)syscall(SYS_bpf, command, attr, sizeof(*attr));
}

/* The kernel refuses a request with anything in the bytes that it does not use. */
static union bpf_attr *bpf_attr__clear(union bpf_attr *attr)
{
	return memset(attr, 0, sizeof(*attr));
}

static bool next_program_id(u32 *id)
{
	union bpf_attr attr;

	bpf_attr__clear(&attr)->start_id = *id;
	if (bpf_call(BPF_PROG_GET_NEXT_ID, &attr))
		return false;
	*id = attr.next_id;
	return true;
}

static bool loaded_program__read(struct loaded_program *program, u32 id)
{
	struct kernel_bpf_prog_info *info = &program->info;
	int fd __close = -1;
	union bpf_attr attr;

	memset(program, 0, sizeof(*program));
	info->nr_jited_ksyms = info->nr_jited_func_lens = info->nr_prog_tags = info->nr_func_info =
		MAX_FUNCTIONS;
	info->jited_ksyms = (uintptr_t)program->starts;
	info->jited_func_lens = (uintptr_t)program->sizes;
	info->prog_tags = (uintptr_t)program->tags;
	info->func_info = (uintptr_t)program->functions;
	info->func_info_rec_size = sizeof(*program->functions);

	bpf_attr__clear(&attr)->prog_id = id;
	fd = bpf_call(BPF_PROG_GET_FD_BY_ID, &attr);
	bpf_attr__clear(&attr)->info.bpf_fd = fd;
	attr.info.info = (uintptr_t)info;
	attr.info.info_len = sizeof(*info);
	return fd >= 0 && !bpf_call(BPF_OBJ_GET_INFO_BY_FD, &attr);
}

/* Only BTF has the names of inner functions, and more than 15 bytes of the program's own. */
static void loaded_program__list_names(const struct loaded_program *program, string_vec *names)
{
#ifdef HAVE_LIBBPF
	struct btf *btf = program->info.btf_id ? btf__load_from_kernel_by_id(program->info.btf_id) : NULL;

	for (u32 i = 0; btf && i < min(program->info.nr_func_info, MAX_FUNCTIONS); i++) {
		const struct btf_type *type = btf__type_by_id(btf, program->functions[i].type_id);

		vec__push(names, xstrdup((type ? btf__name_by_offset(btf, type->name_off) : NULL) ?: ""));
	}
	btf__free(btf);
#endif
	if (!names->nr)
		vec__push(names, xstrndup(program->info.name, sizeof(program->info.name)));
}

/* The names are those that the kernel gives: "bpf_prog_TAG_NAME". */
static void synth__put_program(struct synth *synth, const struct loaded_program *program)
{
	string_vec names __cleanup(string_vec__exit) = {};
	struct sample id = synth__sample_id(synth);

	loaded_program__list_names(program, &names);
	for (u32 i = 0; i < min(program->info.nr_jited_ksyms, MAX_FUNCTIONS) && program->starts[i]; i++) {
		struct build_id tag = build_id__from(program->tags[i], BPF_TAG_SIZE);
		const char *own = i < names.nr ? names.at[i] : "F";
		char *name __free =
			xasprintf("bpf_prog_%s%s%s", build_id__text(&tag).hex, *own ? "_" : "", own);
		struct ksymbol_record ksymbol = {
			.start = program->starts[i],
			.len = program->sizes[i],
			.kind = PERF_RECORD_KSYMBOL_TYPE_BPF,
			.name = name,
		};

		ksymbol_record__put(&ksymbol, &id, &synth->pending);
	}
}

struct error *synth__bpf_programs(struct synth *synth)
{
	struct loaded_program program;

	for (u32 id = 0; evlist__watches_kernel(synth->evlist) && next_program_id(&id);) {
		if (loaded_program__read(&program, id))
			synth__put_program(synth, &program);
	}
	return synth__flush(synth);
}
