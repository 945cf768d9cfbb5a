// SPDX-License-Identifier: GPL-2.0
/* Files that change, and files that somebody else has prepared. */
#include <fcntl.h>
#include <sys/mman.h>

#include "lib/faults.h"
#include "tests/test.h"
#include "tests/unit/symbol-fixture.h"
#include "util/symbol/demangle.h"
#include "util/symbol/fingerprint.h"
#include "util/symbol/objects.h"

#define LINE "1000 10 name\n"

static void write_file(const char *path, const void *data, size_t len)
{
	int fd __close = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRWXU);

	CHECK(!file__write_all(fd, data, len));
}

static struct error *read_map(const char *path, const struct jit_owner *owner, size_t *len)
{
	int located __close = file__locate(path, O_NOFOLLOW);
	struct outbuf text __outbuf = {};
	struct error *err =
		jit_file__read(&(struct jit_file_id){ JIT_FILE_MAP, 1, path }, located, owner, 0, &text);

	*len = text.len;
	return err;
}

TEST(trust_jit_maps, "trust: a JIT's map is not read if it is a link, a stranger's or stale, nor past a hole")
{
	struct jit_owner owner = { .uid = geteuid() };
	size_t len;

	write_file("map", LINE, strlen(LINE));
	CHECK_OK(read_map("map", &owner, &len));
	CHECK_EQ(len, strlen(LINE));
	CHECK_OK(read_map("map", &(struct jit_owner){ owner.uid, UINT64_MAX }, &len));
	CHECK_EQ(len, 0);

	CHECK(!symlink("map", "soft") && !link("map", "hard"));
	CHECK_FAILS(read_map("soft", &owner, &len), "is a link");
	CHECK_FAILS(read_map("hard", &owner, &len), "is a link");
	CHECK(!unlink("hard") && !truncate("map", 64 * (off_t)KB * MB));
	error__discard(read_map("map", &owner, &len));
	CHECK(len <= 2 * MB);

	if (!chown("map", owner.uid + 1, -1))
		CHECK_FAILS(read_map("map", &owner, &len), "another user");
}

TEST(trust_roots, "trust: a path below /proc/PID/root cannot leave that root by a link")
{
	char *here __free = realpath(".", NULL),
		   *plain __free = xasprintf("/proc/%d/root%s/file", getpid(), here);
	char *escaping __free = xasprintf("/proc/%d/root/proc/self/cwd/file", getpid());
	int fd __close = -1, other __close = -1;

	write_file("file", LINE, strlen(LINE));
	CHECK_OK(file__open_regular(plain, &fd, NULL));
	CHECK(!access(escaping, R_OK));
	CHECK_FAILS(file__open_regular(escaping, &other, NULL), "cannot open");
}

TEST(changes_private_copy,
     "changes: an open program outlives a copy over it, and a page that is gone reads as zeros")
{
	struct elf_file *copy __elf_file = NULL, *in_place __elf_file = NULL;
	struct outbuf bytes __outbuf = {};
	struct fingerprint before;

	CHECK_OK(file__read("/bin/sh", &bytes));
	write_file("app", bytes.data, bytes.len);
	CHECK_OK(elf_file__open("app", &copy));
	CHECK_OK(elf_file__open_in_place("app", &in_place));
	before = elf_file__fingerprint(copy);

	write_file("app", "", 0);
	CHECK(fingerprint__equals(elf_file__fingerprint(copy), before));
	CHECK(!elf_file__was_overwritten(copy) && !faults__have_zeroed());
	CHECK_EQ(*(const volatile u8 *)in_place->image, 0);
	CHECK(elf_file__was_overwritten(in_place) && faults__have_zeroed());
}

TEST(changes_reused_pid, "changes: the JIT code of a process is not that of an earlier one with its pid")
{
	const struct mmap_record mmap = {
		.pid = 7, .cpumode = PERF_RECORD_MISC_USER, .len = 1, .prot = PROT_EXEC, .path = "//anon"
	};
	struct object *first __cleanup(object__putp) = NULL, *second __cleanup(object__putp) = NULL;
	const struct symbol_config config = {};
	struct object *again;
	struct objects *objects;

	CHECK_OK(objects__new(&config, NULL, &objects));
	first = objects__findnew(objects, &mmap);
	objects__end_jit(objects, mmap.pid);
	second = objects__findnew(objects, &mmap);
	CHECK(first != second);

	object__put(take(first));
	objects__forget_unused(objects);
	again = objects__findnew(objects, &mmap);
	CHECK(again == second && objects__at(objects, 0) == second && !objects__at(objects, 1));
	CHECK_STR(second->short_name, "[JIT] tid 7");
	object__put(again);
	objects__delete(objects);
}

TEST(trust_demangling, "trust: a name that doubles at each step stays mangled")
{
	struct outbuf name __outbuf = {};
	char *demangled __free = NULL;

	outbuf__puts(&name, "_Z1f1aIiiE");
	for (const char *id = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"; *id; id++)
		outbuf__printf(&name, "S_IS%c_S%c_E", *id, *id);
	demangled = symbol_name__demangle(outbuf__str(&name));
	CHECK(!demangled || strlen(demangled) <= 64 * KB);
}

TEST(changes_late_id,
     "changes: a build id that comes after names were given out, and contradicts them, is told")
{
	struct build_id_entry entry = { .cpumode = PERF_RECORD_MISC_USER,
					.id = { .size = 1, .bytes = { 1 } },
					.path = "/bin/sh" };
	struct fixture fixture __fixture = {};
	struct object *object =
		fixture__map(&fixture, (struct mmap_record){ .cpumode = entry.cpumode, .path = entry.path });

	object__find_symbol(object, 0);
	objects__expect(fixture__objects(&fixture), &entry);
	CHECK(fixture__warned_once(&fixture, "came late"));
	CHECK_EQ(object__trouble(object), OBJECT_REBUILT);
}
