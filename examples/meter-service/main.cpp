// A service that takes one upload a connection. It parses the bytes as they come, into its own structs, and keeps them
// only if the upload proves whole. Usage: meter_service [PORT]
#include <arpa/inet.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <exception>
#include <iostream>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>
#include <tuple>
#include <vector>

#include <rowcall/rowcall.hpp>

namespace {

struct Reading {
  std::string meter;
  rowcall::Date day;
  std::optional<rowcall::Decimal> kwh;
};

constexpr std::size_t most_upload_bytes = 16'000'000;
constexpr timeval most_silence{.tv_sec = 30, .tv_usec = 0};

template <class Result>
Result checked(Result result, const char* call) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), call);
  return result;
}

/// The upload ends when the client shuts its side down. Throws unless it is whole.
std::vector<Reading> receive(int client, const rowcall::Layout& layout) {
  std::vector<Reading> readings;
  rowcall::Parser parser{layout};
  const std::tuple members{rowcall::Member{"meter", &Reading::meter}, rowcall::Member{"day", &Reading::day},
                           rowcall::Member{"kwh", &Reading::kwh}};
  parser.on("reading", members, [&](const Reading& reading) { readings.push_back(reading); });

  std::array<char, 4096> buffer{};
  std::size_t total = 0;
  while (const auto size = static_cast<std::size_t>(checked(::recv(client, buffer.data(), buffer.size(), 0), "recv"))) {
    total += size;
    if (total > most_upload_bytes) throw std::runtime_error("the upload is too large");
    parser.feed({buffer.data(), size});  // A piece may end anywhere, even inside a number.
  }
  const rowcall::Report report = parser.finish();
  if (report.ok) return readings;
  std::string faults;
  for (const rowcall::Problem& problem : report.problems) faults.append(faults.empty() ? "" : "; ") += problem.message;
  throw std::runtime_error(faults);
}

void store(const std::vector<Reading>& readings) {
  for (const auto& [meter, day, kwh] : readings) {
    std::cout << "stored " << meter << ' ' << to_string(day) << ' ' << (kwh ? to_string(*kwh) : "unread") << std::endl;
  }
}

std::string answer(int client, const rowcall::Layout& layout) try {
  checked(::setsockopt(client, SOL_SOCKET, SO_RCVTIMEO, &most_silence, sizeof most_silence), "setsockopt");
  const std::vector<Reading> readings = receive(client, layout);
  store(readings);
  return "accepted " + std::to_string(readings.size()) + " readings\n";
} catch (const std::exception& error) {
  return std::string("refused: ") + error.what() + '\n';
}

/// Port 0 is any that is free.
int listen_on_loopback(std::uint16_t port) {
  const int listener = checked(::socket(AF_INET, SOCK_STREAM, 0), "socket");
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  address.sin_port = htons(port);
  socklen_t size = sizeof address;
  checked(::bind(listener, reinterpret_cast<sockaddr*>(&address), size), "bind");
  checked(::listen(listener, SOMAXCONN), "listen");
  checked(::getsockname(listener, reinterpret_cast<sockaddr*>(&address), &size), "getsockname");
  std::cout << "listening on port " << ntohs(address.sin_port) << std::endl;
  return listener;
}

}  // namespace

int main(int count, char** arguments) try {
  const auto layout = rowcall::Layout::from_file("layout.json");
  const int listener = listen_on_loopback(static_cast<std::uint16_t>(count > 1 ? std::stoi(arguments[1]) : 0));
  for (;;) {
    const int client = checked(::accept(listener, nullptr, nullptr), "accept");
    const std::string text = answer(client, layout);
    ::send(client, text.data(), text.size(), MSG_NOSIGNAL);  // A client that has left needs no answer.
    ::close(client);
  }
} catch (const std::exception& error) {
  std::cerr << "meter_service: " << error.what() << '\n';
  return 1;
}
