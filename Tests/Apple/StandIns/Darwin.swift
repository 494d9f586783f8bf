// Makes `canImport(Darwin)` true. The C library behind it is still this machine's.
@_exported import Glibc

extension stat {
  // swift-format-ignore: AlwaysUseLowerCamelCase
  public var st_mtimespec: timespec { st_mtim }
}
