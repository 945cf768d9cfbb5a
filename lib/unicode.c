// SPDX-License-Identifier: GPL-2.0
#include "lib/unicode.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>

#include "lib/file.h"
#include "lib/outbuf.h"
#include "lib/text.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define MAX_TEXT_SIZE (64 * MB) /* a device may never end */

/* By its byte order mark, or else by the zero half of its first character. NULL for any other text. */
static const char *utf16_flavour(const struct outbuf *bytes)
{
	const u8 *first = (const u8 *)bytes->data;

	if (bytes->len < 2)
		return NULL;
	if ((first[0] == 0xff && first[1] == 0xfe) || (first[0] && !first[1]))
		return "UTF-16LE";
	if ((first[0] == 0xfe && first[1] == 0xff) || (!first[0] && first[1]))
		return "UTF-16BE";
	return NULL;
}

static bool convert_to_utf8(struct outbuf *bytes, const char *encoding)
{
	iconv_t converter = iconv_open("UTF-8", encoding);
	struct outbuf converted __outbuf = {};
	size_t unread = bytes->len, room = 2 * bytes->len;
	char *from = bytes->data, *to = outbuf__append(&converted, room);

	if ((intptr_t)converter == -1)
		return false;
	iconv(converter, &from, &unread, &to, &room);
	iconv_close(converter);
	converted.len -= room;
	swap(*bytes, converted);
	return !unread;
}

struct error *unicode__read_file(const char *path, char **text)
{
	int fd __close = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
	struct outbuf bytes __outbuf = {};
	const char *encoding, *start;

	if (fd < 0)
		return error__from_errno(errno, "cannot open %s", path);
	TRY(file__read_rest(fd, path, MAX_TEXT_SIZE, &bytes));

	encoding = utf16_flavour(&bytes);
	if ((encoding && !convert_to_utf8(&bytes, encoding)) || strlen(outbuf__str(&bytes)) != bytes.len)
		return error__hint(error__new("%s is not plain text", path), "Save it as UTF-8.");
	start = outbuf__str(&bytes);
	*text = xstrdup(start + (text__starts_with(start, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0));
	return NULL;
}
