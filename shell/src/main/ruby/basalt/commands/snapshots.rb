# frozen_string_literal: true

module Basalt
  # Commands that take and use snapshots of tables.
  module SnapshotCommands
    def snapshot(table, name, options = {})
      # A snapshot always holds every acknowledged write, which is more than SKIP_FLUSH asks for.
      Options.new(options, Options::SNAPSHOT).boolean('SKIP_FLUSH')
      admin.snapshot(name.to_s, table_name(table))
    rescue Client::SnapshotExistsException
      raise Error, "Snapshot already exists: #{name}!\nChoose another name, or: delete_snapshot '#{name}'"
    end

    def clone_snapshot(name, table) = about_table(table) { admin.clone_snapshot(name.to_s, table_name(table)) }

    def restore_snapshot(name)
      about_table(snapshots_named(Regexp.escape(name.to_s)).first&.get_table_name) { admin.restore_snapshot(name.to_s) }
    end

    def delete_snapshot(name) = admin.delete_snapshot(name.to_s)

    def list_snapshots(pattern = '.*') = listed_snapshots(snapshots_named(pattern))

    def list_table_snapshots(tables, pattern = '.*') = listed_snapshots(snapshots_named(pattern, tables))

    def delete_all_snapshot(pattern) = delete_snapshots(snapshots_named(pattern), pattern)

    def delete_table_snapshots(tables, pattern = '.*') = delete_snapshots(snapshots_named(pattern, tables), pattern)

    private

    def snapshots_named(pattern, tables = '.*')
      admin.list_snapshots.sort_by(&:get_name).select do |snapshot|
        matching([snapshot.get_name], pattern).any? && matching([snapshot.get_table_name.to_s], tables).any?
      end
    end

    def listed_snapshots(snapshots)
      rows = snapshots.map do |snapshot|
        [snapshot.get_name, "#{snapshot.get_table_name} (#{Time.at(snapshot.get_creation_time / 1000)})"]
      end
      layout.table(['SNAPSHOT', 'TABLE + CREATION TIME'], rows)
      layout.total(rows.size)
      rows.map(&:first)
    end

    def delete_snapshots(snapshots, pattern)
      names = listed_snapshots(snapshots)
      return puts("No snapshots matched the regex #{pattern}") if names.empty?
      return unless confirmed?("Delete the above #{names.size} snapshots")

      names.each { |name| admin.delete_snapshot(name) }
      puts "#{names.size} snapshots successfully deleted."
    end
  end
end
