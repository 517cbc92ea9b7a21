# SPDX-License-Identifier: GPL-2.0-only
obj-y += $(addsuffix .o,$(basename $(notdir $(wildcard $(srctree)/$(src)/*.[cS]))))
ccflags-y += -I$(srctree)/$(src)/include
asflags-y += -I$(srctree)/$(src)/include
ccflags-y += -Wno-declaration-after-statement
