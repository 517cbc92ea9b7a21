// Squares an array of 32-bit words in place. Plain TLM-2.0: it knows nothing of the platform.
#pragma once

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

struct Accelerator : sc_core::sc_module {
  enum Register { kArray, kWords, kStart, kDone };  // 32 bits each. `done` is high until kDone is written with 0.

  SC_HAS_PROCESS(Accelerator);
  Accelerator(const sc_core::sc_module_name& name, const sc_core::sc_time& word_time)
      : sc_module(name), word_time(word_time) {
    target.register_b_transport(this, &Accelerator::access);
    SC_THREAD(work);
  }

  void access(tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
    if (payload.get_data_length() != 4) return payload.set_response_status(tlm::TLM_BURST_ERROR_RESPONSE);
    std::uint32_t& word = registers.at(payload.get_address() / 4);
    payload.is_read() ? std::memcpy(payload.get_data_ptr(), &word, 4) : std::memcpy(&word, payload.get_data_ptr(), 4);
    if (payload.is_write() && &word == &registers[kStart]) {
      has_job = true;
      started.notify(sc_core::SC_ZERO_TIME);  // Two processes must not write `done` in one delta cycle.
    }
    done.write(registers[kDone] != 0);
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }

  void work() {
    for (;;) {
      while (!has_job || is_paused) wait(started);
      if (next_word < registers[kWords]) {
        square_piece();
        continue;
      }
      has_job = false;
      next_word = 0;
      done.write((registers[kDone] = 1) != 0);
    }
  }

  void square_piece() {
    const unsigned words = std::min<unsigned>(buffer.size(), registers[kWords] - next_word);
    is_busy = true;
    transfer(tlm::TLM_READ_COMMAND, next_word, words);
    for (std::uint32_t& word : buffer) word *= word;
    wait(words * word_time);
    transfer(tlm::TLM_WRITE_COMMAND, next_word, words);
    next_word += words;
    is_busy = false;
  }

  // For a snapshot. Between two pieces the whole state is `registers`, `has_job` and `next_word`.
  bool pause() {
    is_paused = true;
    return !is_busy;
  }
  void resume() {
    done.write(registers[kDone] != 0);
    started.notify(sc_core::SC_ZERO_TIME);
  }

  void transfer(tlm::tlm_command command, std::uint32_t first, unsigned words) {
    tlm::tlm_generic_payload payload;
    payload.set_command(command);
    payload.set_address(registers[kArray] + 4 * first);
    payload.set_data_ptr(reinterpret_cast<unsigned char*>(buffer.data()));
    payload.set_data_length(4 * words);
    payload.set_streaming_width(4 * words);
    sc_core::sc_time delay;
    initiator->b_transport(payload, delay);
    wait(delay);
    bytes_moved += 4 * words;
  }

  tlm_utils::simple_target_socket<Accelerator> target{"target"};
  tlm_utils::simple_initiator_socket<Accelerator> initiator{"initiator"};
  sc_core::sc_out<bool> done{"done"};
  sc_core::sc_time word_time;
  sc_core::sc_event started;
  std::array<std::uint32_t, 4> registers{};
  std::array<std::uint32_t, 16> buffer{};
  bool has_job = false;
  std::uint32_t next_word = 0;
  bool is_busy = false;
  bool is_paused = false;
  std::uint64_t bytes_moved = 0;
};
