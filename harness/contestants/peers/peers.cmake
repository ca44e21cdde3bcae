# Each peer is built if its package is here. peers.c gives the reason for the others.
include(CheckIncludeFileCXX)
find_package(absl CONFIG QUIET)
find_package(Boost 1.59 CONFIG QUIET)
check_include_file_cxx(ext/pb_ds/tag_and_trait.hpp HAVE_PBDS)

if(absl_FOUND)
  target_sources(harness PRIVATE ${CMAKE_CURRENT_LIST_DIR}/abseil_btree.cpp)
  target_link_libraries(harness PRIVATE absl::btree absl::flat_hash_map)
  if(HAVE_PBDS)
    target_sources(harness PRIVATE ${CMAKE_CURRENT_LIST_DIR}/pbds.cpp)
  endif()
  if(Boost_FOUND)
    target_sources(harness PRIVATE ${CMAKE_CURRENT_LIST_DIR}/boost_ranked.cpp)
    target_link_libraries(harness PRIVATE Boost::boost)
  endif()
endif()
set_property(SOURCE ${CMAKE_CURRENT_LIST_DIR}/peers.c PROPERTY COMPILE_DEFINITIONS
             HAVE_ABSEIL=$<BOOL:${absl_FOUND}> HAVE_BOOST=$<BOOL:${Boost_FOUND}>
             HAVE_PBDS=$<BOOL:${HAVE_PBDS}>)
