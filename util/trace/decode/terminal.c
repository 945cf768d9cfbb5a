// SPDX-License-Identifier: GPL-2.0
/* A terminal's settings, which x86 and arm64 lay out and number alike. */
#include "util/trace/decode/decode.h"

#define NR_CONTROL_CHARACTERS 19
#define CANONICAL 0x2

enum { CHARACTER_TIME = 5, CHARACTER_MIN = 6 };

/* clang-format off */
#define SPEED(baud, value) BITS(B##baud, value, 0x100f)

static const struct name input_flags[] = {
	FLAG(IGNBRK, 0x1), FLAG(BRKINT, 0x2), FLAG(IGNPAR, 0x4), FLAG(PARMRK, 0x8), FLAG(INPCK, 0x10),
	FLAG(ISTRIP, 0x20), FLAG(INLCR, 0x40), FLAG(IGNCR, 0x80), FLAG(ICRNL, 0x100), FLAG(IUCLC, 0x200),
	FLAG(IXON, 0x400), FLAG(IXANY, 0x800), FLAG(IXOFF, 0x1000), FLAG(IMAXBEL, 0x2000), FLAG(IUTF8, 0x4000), {},
};

static const struct name output_flags[] = {
	FLAG(OPOST, 0x1), FLAG(OLCUC, 0x2), FLAG(ONLCR, 0x4), FLAG(OCRNL, 0x8), FLAG(ONOCR, 0x10),
	FLAG(ONLRET, 0x20), FLAG(OFILL, 0x40), FLAG(OFDEL, 0x80), FLAG(XTABS, 0x1800), {},
};

static const struct name control_flags[] = {
	SPEED(0, 0), SPEED(50, 1), SPEED(75, 2), SPEED(110, 3), SPEED(134, 4), SPEED(150, 5), SPEED(200, 6),
	SPEED(300, 7), SPEED(600, 8), SPEED(1200, 9), SPEED(1800, 10), SPEED(2400, 11), SPEED(4800, 12),
	SPEED(9600, 13), SPEED(19200, 14), SPEED(38400, 15), SPEED(OTHER, 0x1000), SPEED(57600, 0x1001),
	SPEED(115200, 0x1002), SPEED(230400, 0x1003), SPEED(460800, 0x1004), SPEED(500000, 0x1005),
	SPEED(576000, 0x1006), SPEED(921600, 0x1007), SPEED(1000000, 0x1008), SPEED(1152000, 0x1009),
	SPEED(1500000, 0x100a), SPEED(2000000, 0x100b), SPEED(2500000, 0x100c), SPEED(3000000, 0x100d),
	SPEED(3500000, 0x100e), SPEED(4000000, 0x100f), BITS(CS5, 0, 0x30), BITS(CS6, 0x10, 0x30),
	BITS(CS7, 0x20, 0x30), BITS(CS8, 0x30, 0x30), FLAG(CSTOPB, 0x40), FLAG(CREAD, 0x80), FLAG(PARENB, 0x100),
	FLAG(PARODD, 0x200), FLAG(HUPCL, 0x400), FLAG(CLOCAL, 0x800), FLAG(CMSPAR, 0x40000000),
	FLAG(CRTSCTS, 0x80000000), {},
};

static const struct name local_flags[] = {
	FLAG(ISIG, 0x1), FLAG(ICANON, CANONICAL), FLAG(XCASE, 0x4), FLAG(ECHO, 0x8), FLAG(ECHOE, 0x10),
	FLAG(ECHOK, 0x20), FLAG(ECHONL, 0x40), FLAG(NOFLSH, 0x80), FLAG(TOSTOP, 0x100), FLAG(ECHOCTL, 0x200),
	FLAG(ECHOPRT, 0x400), FLAG(ECHOKE, 0x800), FLAG(FLUSHO, 0x1000), FLAG(PENDIN, 0x4000),
	FLAG(IEXTEN, 0x8000), FLAG(EXTPROC, 0x10000), {},
};
/* clang-format on */

/* Of the control characters, only the two that say how long a raw read waits are shown. */
void print_termios(const struct argument *arg, struct outbuf *out)
{
	struct cursor in = argument__memory(arg);
	u32 input = cursor__u32(&in), output = cursor__u32(&in), control = cursor__u32(&in),
	    local = cursor__u32(&in);
	const u8 *line = cursor__bytes(&in, 1 + NR_CONTROL_CHARACTERS);
	struct fields fields = { out };

	/* An older perf has copied less. */
	if (!line) {
		print_address(arg->value, out);
		return;
	}
	print_names(arg->call, input_flags, input, fields__add(&fields, "c_iflag"));
	print_names(arg->call, output_flags, output, fields__add(&fields, "c_oflag"));
	print_names(arg->call, control_flags, control, fields__add(&fields, "c_cflag"));
	print_names(arg->call, local_flags, local, fields__add(&fields, "c_lflag"));
	if (!(local & CANONICAL)) {
		outbuf__unsigned(fields__add(&fields, "c_cc[VMIN]"), line[1 + CHARACTER_MIN], 0);
		outbuf__unsigned(fields__add(&fields, "c_cc[VTIME]"), line[1 + CHARACTER_TIME], 0);
	}
	if (cursor__left(&in)) {
		outbuf__unsigned(fields__add(&fields, "c_ispeed"), cursor__u32(&in), 0);
		outbuf__unsigned(fields__add(&fields, "c_ospeed"), cursor__u32(&in), 0);
	}
	outbuf__puts(out, ", ... }");
}
