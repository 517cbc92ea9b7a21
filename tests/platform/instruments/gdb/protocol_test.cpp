// What no sound GDB does, on the run's own loopback port.

#include <arpa/inet.h>
#include <fmt/core.h>
#include <sys/socket.h>

#include <numeric>
#include <random>

#include "common/loopback.h"
#include "tests/platform/instruments/gdb/debugged_run.h"

namespace vp {
namespace {

class RawClient {
 public:
  explicit RawClient(std::uint16_t port) : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    const sockaddr_in address{
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}, .sin_zero = {}};
    const timeval patience{.tv_sec = 60, .tv_usec = 0};
    setsockopt(socket_.get(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    EXPECT_EQ(connect(socket_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
  }

  static std::string framed(const std::string& body) {
    return fmt::format("${}#{:02x}", body, std::accumulate(body.begin(), body.end(), 0U) % 256);
  }
  void write(const std::string& bytes) { send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL); }
  /// 0 once the server has hung up.
  char next() {
    char byte = 0;
    return recv(socket_.get(), &byte, 1, 0) == 1 ? byte : '\0';
  }
  std::string ask(const std::string& body) {
    write(framed(body));
    std::string reply;
    for (char byte = next(); byte != '#' && byte != 0; byte = next()) {
      reply += byte;
      if (byte == '$') reply.clear();
    }
    next();
    next();
    return reply;
  }

 private:
  FileDescriptor socket_;
};

struct GdbProtocol : DebuggedRun {
  std::uint16_t port() { return std::stoi(vp->await_error_line("waiting for GDB on port ")); }
};
INSTANTIATE_TEST_SUITE_P(On, GdbProtocol, testing::Values("fast"), name_of_fidelity);

TEST_P(GdbProtocol, MalformedPacketsAreRefused) {
  start_guest("squares.c");
  RawClient client(port());
  for (const std::string& damaged :
       {std::string("noise$g#00"), std::string("$g#zz"), RawClient::framed(std::string(100'000, 'm'))}) {
    client.write(damaged);
    EXPECT_EQ(client.next(), '-');
  }
  for (const char* packet : {"m",
                             "m80000000",
                             "mzz,4",
                             "m80000000,4,4",
                             "m10000000000000000,4",
                             "M80000000,4:00",
                             "M80000000,1:0",
                             "M80000000,1",
                             "X80000000,ffffffffffffffff:",
                             "p",
                             "p41",
                             "p100000020",
                             "P1",
                             "P1=00",
                             "G00",
                             "Hg9",
                             "Hx1",
                             "T0",
                             "Z0",
                             "Z0,,",
                             "vCont;",
                             "vCont;s:9",
                             "vCont;r1",
                             "qRcmd,6",
                             "qXfer:threads:read::0"}) {
    EXPECT_EQ(client.ask(packet), "E01") << packet;
  }
  for (const char* unknown : {"", "vMustReplyEmpty", "Z9,0,0"}) EXPECT_EQ(client.ask(unknown), "") << unknown;
  EXPECT_EQ(client.ask("mffffffffffffffff,ffffffffffffffff"), "E0e");
  EXPECT_EQ(client.ask("qXfer:threads:read::ffffffffffffffff,ffffffffffffffff"), "l");
  client.write("$half a packet");
  EXPECT_EQ(client.ask("p20"), "0000008000000000");
  EXPECT_EQ(client.ask("c"), "W00");
  EXPECT_EQ(vp->wait().code, 0);
}

TEST_P(GdbProtocol, RandomPacketsLeaveTheServerAnswering) {
  start({"--program", guest("squares.c"), "--gdb-pe", "0"});
  RawClient client(port());
  const std::vector<std::string> commands = {
      "m", "M", "X", "p", "P", "G", "Z", "z", "H", "T", "qXfer:features:read:target.xml:"};
  const std::vector<std::string> pieces = {",", ",", ":", "=",  ";",        "}",
                                           "0", "2", "g", "-1", "10428000", "ffffffffffffffff"};
  std::minstd_rand random(1);
  for (int round = 0; round < 2000; ++round) {
    std::string packet = commands[random() % commands.size()];
    for (auto count = random() % 7; count != 0; --count) packet += pieces[random() % pieces.size()];
    client.ask(packet);
  }
  EXPECT_EQ(client.ask("D"), "OK");
  EXPECT_EQ(vp->wait().code, 0);
}

TEST_P(GdbProtocol, DroppedConnectionsDoNotEndTheRun) {
  start_guest("spin.c");
  RawClient(port()).write("$m8000");
  {
    RawClient client(port());
    EXPECT_EQ(client.ask("?"), "T05thread:1;");
    EXPECT_EQ(RawClient(port()).next(), 0) << "a second debugger is turned away";
    client.write(RawClient::framed("c"));
    ASSERT_TRUE(vp->await_output("spinning\n"));
  }
  EXPECT_TRUE(shows(debug({"set var released = 1", "continue"}), {"exited normally"}));
  EXPECT_EQ(vp->wait().code, 0);
}

TEST_P(GdbProtocol, APortInUseIsRefusedBeforeAnythingRuns) {
  const FileDescriptor taken = listen_on_loopback(0);
  const std::string number = std::to_string(port_of(taken));
  for (const char* option : {"--gdb", "--gdb-pe"}) {
    const Exited exited = VpProcess(completed({"--program", guest("squares.c"), option, number})).wait();
    EXPECT_EQ(exited.code, 2);
    EXPECT_TRUE(shows(exited.err, {option, number, "in use", "any free one"}));
    EXPECT_FALSE(std::filesystem::exists("o"));
  }
}

}  // namespace
}  // namespace vp
