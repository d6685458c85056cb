# frozen_string_literal: true

require 'java'

# The shell. Session reads and evaluates Ruby, Workspace turns Commands into top-level methods, and
# a layout prints what they find.
module Basalt
  Client = Java::IoBasaltdbClient
  Filters = Java::IoBasaltdbClientFilter

  # A mistake that the user can mend. The message is the cause and then, on its own line, the cure.
  class Error < RuntimeError; end

  autoload :Completion, 'basalt/completion'
  autoload :Description, 'basalt/description'
  autoload :Explanation, 'basalt/explanation'
  autoload :Help, 'basalt/help'
  autoload :Query, 'basalt/query'
  autoload :Schema, 'basalt/schema'
  autoload :Splits, 'basalt/splits'

  # Returns the exit code. +console+ is nil unless a person is at a terminal.
  def self.run(settings, stop_at_error, console)
    $stdout.sync = true
    layout = console ? TerminalLayout.new(console) : PlainLayout.new
    commands = Commands.new(settings, layout)
    Session.new(Workspace.new(commands, layout, stop_at_error), layout, console).run(ARGV.shift)
  ensure
    commands&.close
  end
end

%w[text options column layout input session commands workspace table hbase_packages].each do |file|
  require "basalt/#{file}"
end
