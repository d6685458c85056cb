# frozen_string_literal: true

module Hbase
  # A table reference: t.scan is scan 't'. The class has HBase's name because its results show it.
  class Table
    COMMANDS = %i[put get scan count delete deleteall incr get_counter append get_splits describe
                  desc enable disable drop flush truncate].freeze

    attr_reader :name
    alias to_str name

    def initialize(name, workspace)
      @name = name
      @workspace = workspace
    end

    COMMANDS.each do |command|
      define_method(command) { |*args| @workspace.run(command, name, *args) }
    end

    def help = Basalt::Help.show('table_help')

    # The Java client's Table.
    def table = @workspace.commands.table(name)

    def close = nil

    def to_s = "Hbase::Table - #{name}"
    alias inspect to_s

    # Scripts written for HBase use these two to get cells as hashes instead of printed lines.

    def _get_internal(row, *columns)
      query = Basalt::Query.for_get(columns, Basalt::PlainLayout.new)
      cells = query.cells(table.get(query.get(row)))
      cells.to_h { |cell| [cell.column, cell.details] } unless cells.empty?
    end

    def _scan_internal(options = {})
      query = Basalt::Query.new(options, Basalt::Options::SCAN, Basalt::PlainLayout.new)
      rows = {}
      query.each_result(table) do |result|
        query.cells(result).each { |cell| (rows[cell.row] ||= {})[cell.column] = cell.details }
      end
      rows
    end
  end
end
