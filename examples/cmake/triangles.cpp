// Prints the number of triangles in five random graphs with the JDM of a file.
#include <iostream>
#include <jdmix/files.hpp>
#include <jdmix/sampler.hpp>

int main(int count, char** words) try {
  if (count != 2) throw std::invalid_argument("usage: triangles GRAPH");
  jdmix::Options options(jdmix::Space::kAll);
  options.seed = 1;
  options.statistics = {"triangles"};
  const jdmix::Sampler sampler(jdmix::read_input(words[1]), options);
  sampler.run({{0, 5}}, {.edges = false}, [](const jdmix::Batch& batch) {
    for (const double triangles : batch.statistics) std::cout << triangles << '\n';
  });
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
