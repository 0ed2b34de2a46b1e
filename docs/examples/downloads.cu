// A kernel whose threads each download a page with libcurl. The downloads overlap.
//
//   unwarp -deviceemu downloads.cu -lcurl -o downloads && ./downloads
//
// The pages come from a slow server on the loopback interface, which the program runs itself.
#include <arpa/inet.h>
#include <curl/curl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <string>
#include <thread>

constexpr int Pages = 32;
constexpr auto Delay = std::chrono::seconds(1);

// Answers a request for /N with N squared.
void answer(int connection) {
  std::string request;
  char chunk[512];
  for (ssize_t size; request.find("\r\n\r\n") == std::string::npos &&
                     (size = read(connection, chunk, sizeof chunk)) > 0;)
    request.append(chunk, size);
  int page = 0;
  sscanf(request.c_str(), "GET /%d", &page);
  std::this_thread::sleep_for(Delay);
  dprintf(connection, "HTTP/1.0 200 OK\r\n\r\n%d", page * page);
  close(connection);
}

// Returns the port.
int start_server() {
  int listener = socket(AF_INET, SOCK_STREAM, 0);
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  socklen_t size = sizeof address;
  if (bind(listener, (sockaddr *)&address, size) != 0 || listen(listener, Pages) != 0 ||
      getsockname(listener, (sockaddr *)&address, &size) != 0) {
    perror("cannot start the server");
    exit(1);
  }
  std::thread([listener] {
    for (int connection; (connection = accept(listener, nullptr, nullptr)) >= 0;)
      std::thread(answer, connection).detach();
  }).detach();
  return ntohs(address.sin_port);
}

size_t append(char *bytes, size_t, size_t count, void *text) {
  static_cast<std::string *>(text)->append(bytes, count);
  return count;
}

// An ordinary host function.
int download(int port, int page) {
  std::string text, url = "http://127.0.0.1:" + std::to_string(port) + "/" + std::to_string(page);
  CURL *transfer = curl_easy_init();
  curl_easy_setopt(transfer, CURLOPT_URL, url.c_str());
  curl_easy_setopt(transfer, CURLOPT_PROXY, "");
  curl_easy_setopt(transfer, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(transfer, CURLOPT_WRITEFUNCTION, append);
  curl_easy_setopt(transfer, CURLOPT_WRITEDATA, &text);
  CURLcode status = curl_easy_perform(transfer);
  curl_easy_cleanup(transfer);
  return status == CURLE_OK ? atoi(text.c_str()) : -1;
}

__global__ void sum_pages(int port, int *sum) {
  __shared__ int values[Pages];
  values[threadIdx.x] = download(port, threadIdx.x + 1);
  __syncthreads();
  if (threadIdx.x == 0)
    for (unsigned i = 0; i < blockDim.x; ++i)
      *sum += values[i];
}

int main() {
  curl_global_init(CURL_GLOBAL_DEFAULT);
  int port = start_server(), *sum;
  cudaMallocManaged(&sum, sizeof(int));
  for (int pages : {1, Pages}) {
    *sum = 0;
    auto start = std::chrono::steady_clock::now();
    sum_pages<<<1, pages>>>(port, sum);
    cudaDeviceSynchronize();
    std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    printf("%2d pages in %.2f s, sum %d\n", pages, time.count(), *sum);
    if (*sum != pages * (pages + 1) * (2 * pages + 1) / 6)
      return 1;
  }
}
