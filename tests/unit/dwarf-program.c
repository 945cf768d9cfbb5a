// SPDX-License-Identifier: GPL-2.0
#include "tests/unit/dwarf-program.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <stdio.h>

#include "lib/file.h"
#include "lib/vec.h"
#include "tests/test.h"

#define SHARED_FILE "shared.dwz"

typedef VEC(struct source_frame) frame_vec;

bool shell_succeeds(const char *command)
{
	return system(command) == 0; /* NOLINT(cert-env33-c): the commands are the tests' own */
}

void need_programs(const char *programs)
{
	char *command __free =
		xasprintf("for name in %s; do command -v $name >/dev/null || exit 1; done", programs);
	char *reason __free = xasprintf("needs %s", programs);

	if (!shell_succeeds(command))
		test__skip(reason);
}

void run_shell(const char *command)
{
	fprintf(stderr, "%s\n", command);
	CHECK(shell_succeeds(command));
}

Elf *open_elf(const char *path)
{
	int fd __close = open(path, O_RDONLY | O_CLOEXEC);
	Elf *elf;

	/* Read and not mapped, so that ASan sees where each section ends. */
	elf_version(EV_CURRENT);
	elf = elf_begin(fd, ELF_C_READ, NULL);
	elf_cntl(elf, ELF_C_FDREAD);
	return elf;
}

Elf_Scn *find_section(Elf *elf, const char *name, GElf_Shdr *header)
{
	size_t names;

	CHECK_EQ(elf_getshdrstrndx(elf, &names), 0);
	for (Elf_Scn *scn = NULL; (scn = elf_nextscn(elf, scn));) {
		if (gelf_getshdr(scn, header) && strcmp(elf_strptr(elf, names, header->sh_name), name) == 0)
			return scn;
	}
	test__fail(__FILE__, __LINE__, "there is no section %s", name);
}

struct program program__open(const char *path, bool demangle)
{
	struct program program = { .path = path, .elf = open_elf(path) };
	GElf_Shdr text;

	find_section(program.elf, ".text", &text);
	program.text_start = text.sh_addr;
	program.text_end = text.sh_addr + text.sh_size;
	program.info = debug_info__new(open_elf(path), open_elf(SHARED_FILE),
				       &(struct debug_info_config){ .path = path, .demangle = demangle });
	CHECK(program.info);
	return program;
}

void program__close(struct program *program)
{
	debug_info__delete(program->info);
	elf_end(program->elf);
}

bool program__has_symbol(const struct program *program, const char *name, u64 address)
{
	GElf_Shdr header;
	Elf_Data *symbols = elf_getdata(find_section(program->elf, ".symtab", &header), NULL);
	GElf_Sym symbol;

	for (int i = 0; gelf_getsym(symbols, i, &symbol); i++) {
		if (address - symbol.st_value < symbol.st_size &&
		    strcmp(elf_strptr(program->elf, header.sh_link, symbol.st_name), name) == 0)
			return true;
	}
	return false;
}

static const struct source_chain **program__new_answers(const struct program *program, struct arena *arena)
{
	return arena__alloc(arena, (program->text_end - program->text_start) * sizeof(void *));
}

static const char *copy_name(const char *name, struct arena *arena)
{
	return name && strcmp(name, "??") != 0 ? arena__strdup(arena, name) : NULL;
}

/* Empties `frames`. */
static const struct source_chain *make_chain(frame_vec *frames, struct arena *arena)
{
	struct source_chain *chain = arena__alloc(arena, sizeof(*chain) + frames->nr * sizeof(chain->at[0]));

	vec__for_each(frame, frames)
		chain->at[chain->nr++] = *frame;
	frames->nr = 0;
	return chain->nr ? chain : NULL;
}

/* ---- The naive twin: for each address, a search of every entry through libdw ---- */

struct twin {
	struct arena *arena;
	u64 address;
	Dwarf_Files *files;
	frame_vec frames;
	struct source_frame next; /* the place within the next function to be found */
	bool is_complete;
};

static u64 number_of(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attribute;
	Dwarf_Word number = 0;

	dwarf_formudata(dwarf_attr(die, name, &attribute), &number);
	return number;
}

static const char *name_of(Dwarf_Die *die)
{
	Dwarf_Attribute attribute;

	return dwarf_formstring(dwarf_attr_integrate(die, DW_AT_linkage_name, &attribute)	       ?:
					dwarf_attr_integrate(die, DW_AT_MIPS_linkage_name, &attribute) ?:
					dwarf_attr_integrate(die, DW_AT_name, &attribute));
}

/* Children come first, so that the innermost function does. */
static void twin__search(struct twin *twin, Dwarf_Die *die)
{
	int tag = dwarf_tag(die);
	Dwarf_Die child;

	for (int end = dwarf_child(die, &child); !end && !twin->frames.nr;
	     end = dwarf_siblingof(&child, &child))
		twin__search(twin, &child);
	if (twin->is_complete || (tag != DW_TAG_subprogram && tag != DW_TAG_inlined_subroutine))
		return;
	if (!twin->frames.nr && dwarf_haspc(die, twin->address) != 1)
		return;

	twin->next.function = copy_name(name_of(die), twin->arena);
	vec__push(&twin->frames, twin->next);
	twin->next.file = copy_name(dwarf_filesrc(twin->files, number_of(die, DW_AT_call_file), NULL, NULL),
				    twin->arena);
	twin->next.line = number_of(die, DW_AT_call_line);
	twin->is_complete = tag == DW_TAG_subprogram;
}

static const struct source_chain *ask_libdw(Dwarf *dwarf, u64 address, struct arena *arena)
{
	struct twin twin = { .arena = arena, .address = address };
	const struct source_chain *chain;
	Dwarf_Die root, split;
	Dwarf_CU *unit = NULL;
	Dwarf_Line *line;
	int number = 0;
	u8 type;

	do {
		if (dwarf_get_units(dwarf, unit, &unit, NULL, &type, &root, &split) != 0)
			return NULL;
	} while (dwarf_haspc(&root, address) != 1);

	line = dwarf_getsrc_die(&root, address);
	dwarf_lineno(line, &number);
	dwarf_getsrcfiles(&root, &twin.files, NULL);
	twin.next = (struct source_frame){ .file = copy_name(dwarf_linesrc(line, NULL, NULL), arena),
					   .line = number };
	twin__search(&twin, type == DW_UT_skeleton ? &split : &root);
	if (!twin.frames.nr && line)
		vec__push(&twin.frames, twin.next);
	chain = make_chain(&twin.frames, arena);
	vec__exit(&twin.frames);
	return chain;
}

const struct source_chain **program__ask_libdw(const struct program *program, struct arena *arena)
{
	const struct source_chain **answers = program__new_answers(program, arena);
	int fd __close = open(program->path, O_RDONLY | O_CLOEXEC);
	Dwarf *dwarf = dwarf_begin(fd, DWARF_C_READ);

	CHECK(dwarf);
	for (u64 address = program->text_start; address < program->text_end; address++)
		answers[address - program->text_start] = ask_libdw(dwarf, address, arena);
	dwarf_end(dwarf);
	return answers;
}

/* ---- addr2line ---- */

/* `place` is FILE:LINE, with ?? and ? for what is unknown. */
static struct source_frame parse_frame(const char *function, char *place, struct arena *arena)
{
	char *colon = place ? strrchr(place, ':') : NULL;

	CHECK(colon);
	*colon = '\0';
	return (struct source_frame){ copy_name(function, arena), copy_name(place, arena),
				      strtoul(colon + 1, NULL, 10) };
}

const struct source_chain **program__ask_tool(const struct program *program, const char *addr2line,
					      struct arena *arena)
{
	char *command __free =
		xasprintf("printf '0x%%x\\n' $(seq %" PRIu64 " %" PRIu64 ") | %s -a -i -f -e %s >answers",
			  program->text_start, program->text_end, addr2line, program->path);
	const struct source_chain **answers = program__new_answers(program, arena);
	frame_vec frames __cleanup(vec__exit) = {};
	char *text __free = NULL;
	char *rest;
	size_t nr = 0;

	/* An address comes before its frames, so the one at text_end ends the last chain that is wanted. */
	run_shell(command);
	rest = text = file__read_text("answers");
	strsep(&rest, "\n");
	for (const char *line; (line = strsep(&rest, "\n"));) {
		if (strncmp(line, "0x", 2) == 0)
			answers[nr++] = make_chain(&frames, arena);
		else
			vec__push(&frames, parse_frame(line, strsep(&rest, "\n"), arena));
	}
	CHECK_EQ(nr, program->text_end - program->text_start);
	return answers;
}
