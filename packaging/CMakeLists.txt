# What `cmake --install` puts in place, and the packages that CPack makes of it.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/leaderboard)
install(TARGETS leaderboard leaderboard_shared EXPORT leaderboard)
install(DIRECTORY ../structures/include/ TYPE INCLUDE)
install(EXPORT leaderboard NAMESPACE leaderboard:: FILE leaderboard-targets.cmake
        DESTINATION ${package_dir})
write_basic_package_version_file(leaderboard-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES leaderboard-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/leaderboard-config-version.cmake
        DESTINATION ${package_dir})

# Relative to the file itself, so that the tarball works wherever it is unpacked.
file(RELATIVE_PATH includes_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(leaderboard.pc.in leaderboard.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/leaderboard.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES ../LICENSE TYPE DOC)

if(LEADERBOARD_LIBRARY_ONLY)
  return()
endif()

install(TARGETS rankbench)
install(PROGRAMS ../scripts/regress.sh TYPE BIN RENAME rankbench-regress)
install(FILES rankbench.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(DIRECTORY ../workloads/scenarios DESTINATION ${CMAKE_INSTALL_DATADIR}/rankbench)
install(DIRECTORY ../docs ../examples TYPE DOC)
install(FILES ../README.md ../CHANGELOG.md TYPE DOC)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME rankbench)
set(CPACK_PACKAGE_CONTACT "The rankbench authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gnuplot-nox, valgrind, redis-tools")
include(CPack)
