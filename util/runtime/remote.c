// SPDX-License-Identifier: GPL-2.0
#include "util/runtime/remote.h"

#include <errno.h>
#include <sys/uio.h>

#include "lib/alloc.h"
#include "lib/hash.h"

#define MAX_TEXT_LENGTH 1000
#define REPLACEMENT_CHARACTER 0xfffd

void remote__open(struct remote *remote, s32 pid, s32 tid)
{
	remote->pid = pid;
	remote->tid = tid;
	remote->refusal = 0;
	remote->pages = remote->pages ?: xcalloc(BIT(REMOTE_PAGES_BITS), sizeof(*remote->pages));
	remote__forget(remote);
}

void remote__exit(struct remote *remote)
{
	free(take(remote->pages));
}

void remote__forget(struct remote *remote)
{
	remote->generation++;
	remote->has_failed = false;
}

/* Unlike /proc/PID/mem, this call never touches the memory of a device. */
static bool remote__copy_page(struct remote *remote, struct remote_page *page)
{
	struct iovec ours = { page->bytes, REMOTE_PAGE_SIZE };
	struct iovec theirs = { (void *)(uintptr_t)page->address, REMOTE_PAGE_SIZE };
	ssize_t len;

	if (remote->image) {
		u64 offset = page->address;

		return offset < remote->image_size &&
		       memcpy(memset(page->bytes, 0, REMOTE_PAGE_SIZE), remote->image + offset,
			      min(remote->image_size - offset, REMOTE_PAGE_SIZE));
	}
	if (remote->refusal || !page->address)
		return false;
	len = process_vm_readv(remote->pid, &ours, 1, &theirs, 1, 0);
	if (len < 0 && errno == ESRCH)
		len = process_vm_readv(remote->tid, &ours, 1, &theirs, 1, 0);
	if (len < 0 && errno != EFAULT)
		remote->refusal = errno;
	return len == REMOTE_PAGE_SIZE;
}

static const struct remote_page *remote__page(struct remote *remote, u64 address)
{
	struct remote_page *page = &remote->pages[hash__to_bits(address, REMOTE_PAGES_BITS)];

	if (page->address != address || page->generation != remote->generation) {
		page->address = address;
		page->generation = remote->generation;
		page->is_readable = remote__copy_page(remote, page);
	}
	return page->is_readable ? page : NULL;
}

bool remote__read(struct remote *remote, u64 address, void *to, size_t len)
{
	for (size_t done = 0, piece; done < len; done += piece) {
		size_t offset = (address + done) % REMOTE_PAGE_SIZE;
		const struct remote_page *page = remote__page(remote, address + done - offset);

		if (!page) {
			memset(to, 0, len);
			remote->has_failed = true;
			return false;
		}
		piece = min(len - done, REMOTE_PAGE_SIZE - offset);
		memcpy((u8 *)to + done, page->bytes + offset, piece);
	}
	return true;
}

bool remote__read_all(struct remote *remote, u64 address, u64 len, size_t limit, struct outbuf *to)
{
	to->len = 0;
	remote->has_failed |= len > limit;
	return len <= limit && (!len || remote__read(remote, address, outbuf__append(to, len), len));
}

const char *remote__string(struct remote *remote, u64 address, char *to, size_t size)
{
	size_t len = 0;

	while (len + 1 < size && (to[len] = (char)remote__u8(remote, address + len)))
		len++;
	to[len] = 0;
	return to;
}

static void outbuf__put_utf8(struct outbuf *out, u32 code)
{
	int nr_more;

	if (!code || code > 0x10ffff || (code >= 0xd800 && code < 0xe000))
		code = REPLACEMENT_CHARACTER;
	nr_more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
	outbuf__putc(out, (char)(nr_more ? 0xff80 >> nr_more | code >> 6 * nr_more : code));
	while (nr_more--)
		outbuf__putc(out, (char)(0x80 | (code >> 6 * nr_more & 0x3f)));
}

void remote__append_text(struct remote *remote, u64 address, u64 nr, size_t width, struct outbuf *to)
{
	for (u64 i = 0; i < min(nr, MAX_TEXT_LENGTH); i++) {
		u32 code = 0;

		if (!remote__read(remote, address + i * width, &code, width))
			return;
		if (width == 2 && code >> 10 == 0xd800 >> 10 && i + 1 < nr)
			code = 0x10000 +
			       ((code & 0x3ff) << 10 | (remote__u16(remote, address + ++i * 2) & 0x3ff));
		outbuf__put_utf8(to, code);
	}
}
