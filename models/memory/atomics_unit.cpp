#include "models/memory/atomics_unit.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "models/bus/check.h"
#include "models/memory/axi_ids.h"

namespace vp {
namespace {

Address word_of(Address address) { return address & ~Address{kBeatBytes - 1}; }

/// Sign-extended, which keeps the order of both signed and unsigned 32-bit values.
std::int64_t value_of(const Payload& payload) {
  std::int64_t value = 0;
  std::memcpy(&value, payload.get_data_ptr(), payload.get_data_length());
  return payload.get_data_length() == sizeof(std::int32_t) ? static_cast<std::int32_t>(value) : value;
}

std::uint64_t combine(Atomic operation, std::int64_t old, std::int64_t operand) {
  const auto old_bits = static_cast<std::uint64_t>(old);
  const auto operand_bits = static_cast<std::uint64_t>(operand);
  switch (operation) {
    case Atomic::kAdd:
      return old_bits + operand_bits;
    case Atomic::kClear:
      return old_bits & ~operand_bits;
    case Atomic::kXor:
      return old_bits ^ operand_bits;
    case Atomic::kSet:
      return old_bits | operand_bits;
    case Atomic::kMax:
      return std::max(old, operand);
    case Atomic::kMin:
      return std::min(old, operand);
    case Atomic::kMaxUnsigned:
      return std::max(old_bits, operand_bits);
    case Atomic::kMinUnsigned:
      return std::min(old_bits, operand_bits);
    case Atomic::kSwap:
    case Atomic::kNone:
      break;
  }
  return operand_bits;
}

}  // namespace

void AtomicsUnit::reserve(const Payload& read) {
  const unsigned source = source_of(axi(read).id);
  reservations_.at(source) = word_of(read.get_address());
  reserved_sources_ |= 1U << source;
}

bool AtomicsUnit::admit(Payload& write) {
  const Address first = word_of(write.get_address());
  AxiFields& fields = axi(write);
  if (fields.exclusive) {
    const unsigned source = source_of(fields.id);
    fields.exclusive_ok = (reserved_sources_ >> source & 1) != 0 && reservations_.at(source) == first;
    reserved_sources_ &= ~(1U << source);
    if (!fields.exclusive_ok) return false;
  }
  const Address end = write.get_address() + write.get_data_length();
  for (unsigned source = 0; reserved_sources_ >> source != 0; ++source) {
    if (reservations_[source] >= first && reservations_[source] < end) reserved_sources_ &= ~(1U << source);
  }
  return true;
}

Payload& AtomicsUnit::begin(Payload& atomic) {
  check(atomic.get_data_length() == 4 || atomic.get_data_length() == 8, "an atomic has 4 or 8 bytes");
  atomic_ = &atomic;
  step_ = &pool_.make(kRead, atomic.get_address(), atomic.get_data_length(), axi(atomic).id);
  return *step_;
}

Payload& AtomicsUnit::modify(const Payload& read) {
  const std::uint64_t result = combine(axi(*atomic_).atomic, value_of(read), value_of(*atomic_));
  std::ranges::copy(data_of(read), atomic_->get_data_ptr());
  step_ = &pool_.make(kWrite, read.get_address(), read.get_data_length(), axi(read).id);
  std::memcpy(step_->get_data_ptr(), &result, step_->get_data_length());
  return *step_;
}

Payload& AtomicsUnit::end() {
  if (step_->is_read()) std::ranges::copy(data_of(*step_), atomic_->get_data_ptr());
  atomic_->set_response_status(step_->get_response_status());
  step_ = nullptr;
  return *std::exchange(atomic_, nullptr);
}

}  // namespace vp
