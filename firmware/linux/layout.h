// Where the parts of a Linux system lie in DRAM.
#ifndef VP_LINUX_LAYOUT_H_
#define VP_LINUX_LAYOUT_H_

#define VP_LINUX_OPENSBI 0x80000000
#define VP_LINUX_START 0x8007F000
#define VP_LINUX_TREE 0x80100000
// OpenSBI's fw_jump has these two built in: it copies the tree, and jumps to the kernel.
#define VP_LINUX_KERNEL 0x80200000
#define VP_LINUX_TREE_COPY 0x82200000
#define VP_LINUX_INITRAMFS 0x82400000
// The kernel's memory ends at or below the job of job.h.
#define VP_LINUX_JOB 0x98000000
#define VP_LINUX_JOB_BYTES 0x04000000
#define VP_LINUX_UPROBE_TOTALS 0x9F000000

#endif  // VP_LINUX_LAYOUT_H_
