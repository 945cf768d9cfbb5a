/* SPDX-License-Identifier: GPL-2.0 */
/* x86-64 code with a label at each end of a branch, so that tests can plant the branch records of a run. */
#define FUNCTION(name) .globl name; .type name, @function; name:
#define END(name) .size name, . - name

	.text
FUNCTION(main)
	mov $100, %ecx
at_loop:	add $1, %eax
at_call:	call step
at_back:	sub $1, %ecx
at_again:	jne at_loop
	xor %eax, %eax
	ret
END(main)

FUNCTION(step)
	test $1, %al
at_skip:	je at_even
	add $2, %edx
	add $3, %edx
at_even:	inc %esi
at_return: ret
END(step)

	.section .note.GNU-stack, "", @progbits
