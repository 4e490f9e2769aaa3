// Loads the libraries on its command line, calls each in turn, twice over, and prints the answer that they agree on.

#include <dlfcn.h>

#include <iostream>
#include <set>
#include <string>

int main(int argc, char** argv) {
  std::set<std::string> answers;
  for (int round = 0; round < 2; ++round) {
    for (int i = 1; i < argc; ++i) {
      void* library = dlopen(argv[i], RTLD_NOW | RTLD_LOCAL);
      void* symbol = library == nullptr ? nullptr : dlsym(library, "consumer_add");
      if (symbol == nullptr) {
        std::cerr << dlerror() << '\n';
        return 1;
      }
      std::string answer;
      reinterpret_cast<void (*)(std::string&)>(symbol)(answer);
      answers.insert(answer);
    }
  }
  for (const std::string& answer : answers) std::cout << answer << '\n';
}
