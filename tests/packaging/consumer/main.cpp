#include <iostream>
#include <string>

extern "C" void consumer_add(std::string& text);

int main() {
  std::string text;
  consumer_add(text);
  std::cout << text << '\n';
}
