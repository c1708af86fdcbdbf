# Add a member to include/codec.hpp, and run `enumsmith generate` in the folder above this one.
version: 1
scan: {paths: ../include, labels: lowercase}
regions: ..
