import GeoQuery

extension DataFile: PreviewingBackend {
  package func previewing() throws(QueryError) -> any SearchBackend { try preview() }

  package var storesPointersAsIDs: Bool { parseForm == .dashboardTable }
}

extension FileSearch: PreviewingBackend {
  package func previewing() throws(QueryError) -> any SearchBackend {
    FileSearch(try files.map { file throws(QueryError) in try file.preview() })
  }

  package var storesPointersAsIDs: Bool { files.allSatisfy(\.storesPointersAsIDs) }
}
