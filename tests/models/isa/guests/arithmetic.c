// Every operation of I and M on every pair of edge operands. The test sees each result in its register.
#include "edges.h"

int main(void) {
  FOR_EACH_EDGE(a) {
    __asm__ volatile(
        ".irp op, addi, slti, sltiu, xori, ori, andi, addiw\n"
        ".irp imm, 0, 1, -1, 2047, -2048\n \\op t0, %0, \\imm\n.endr\n.endr\n"
        ".irp op, slli, srli, srai\n.irp by, 1, 31, 32, 63\n \\op t0, %0, \\by\n.endr\n.endr\n"
        ".irp op, slliw, srliw, sraiw\n.irp by, 0, 1, 31\n \\op t0, %0, \\by\n.endr\n.endr"
        :
        : "r"(*a)
        : "t0");
    FOR_EACH_EDGE(b) {
      __asm__ volatile(
          ".irp op, add, sub, sll, slt, sltu, xor, srl, sra, or, and, addw, subw, sllw, srlw, sraw\n"
          " \\op t0, %0, %1\n.endr\n"
          ".irp op, mul, mulh, mulhsu, mulhu, div, divu, rem, remu, mulw, divw, divuw, remw, remuw\n"
          " \\op t0, %0, %1\n.endr\n"
          ".irp op, beq, bne, blt, bge, bltu, bgeu\n \\op %0, %1, 1f\n nop\n1:\n.endr"
          :
          : "r"(*a), "r"(*b)
          : "t0");
    }
  }
  return 0;
}
