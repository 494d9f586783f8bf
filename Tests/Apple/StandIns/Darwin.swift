// Makes `canImport(Darwin)` true. The C library behind it is still this machine's.
@_exported import Glibc
