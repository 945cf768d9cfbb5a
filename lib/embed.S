/* SPDX-License-Identifier: GPL-2.0 */
/* The build assembles this once for each embedded file, with NAME and FILE defined. See embed.h. */
#define PASTE_(a, b) a##b
#define PASTE(a, b) PASTE_(a, b)
#define START PASTE(embedded_start_, NAME)
#define END PASTE(embedded_end_, NAME)

	.section .rodata
	.balign 16
	.globl START, END
START:	.incbin FILE
END:	.byte 0

	.section .note.GNU-stack, "", %progbits
