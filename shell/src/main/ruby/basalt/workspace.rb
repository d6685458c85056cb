# frozen_string_literal: true

module Basalt
  # The user's top-level Ruby scope, in which every command is a method.
  class Workspace
    # As in HBase's shell, only these have their result shown after "=>".
    ECHOED = %i[create get_table list list_namespace_tables exists is_enabled is_disabled count
                get_splits balancer balance_switch balancer_enabled splitormerge_switch
                splitormerge_enabled compaction_state list_snapshots list_table_snapshots].freeze

    attr_reader :commands, :binding

    def initialize(commands, layout, stop_at_error)
      @commands = commands
      @layout = layout
      @stop_at_error = stop_at_error
      @binding = TOPLEVEL_BINDING.dup
      commands.workspace = self
      workspace = self
      # On Object and private, like a top-level def, so that users' own classes can call them too.
      Commands.names.each do |name|
        Object.define_method(name) { |*args| workspace.run(name, *args) }
        Object.send(:private, name)
      end
      Object.send(:private, Object.define_method(:help) { |topic = nil| Help.show(topic) })
      @binding.receiver.define_singleton_method(:quit) { |status = true| exit(status) }
    end

    def stop_at_error? = @stop_at_error

    def input=(input)
      @commands.input = input
    end

    def evaluate(code, file, line)
      @unechoed = nil
      result = @binding.eval(code, file, line)
      @binding.local_variable_set(:_, result)
      $stdout.puts("=> #{result.inspect}") unless result.nil? || result.equal?(@unechoed)
    end

    # Runs a command and times it. Unless errors stop the run, one is shown and the code goes on.
    def run(name, *args)
      started = Process.clock_gettime(Process::CLOCK_MONOTONIC)
      check_arity(name, args)
      result = @commands.public_send(name, *args)
      @unechoed = result unless ECHOED.include?(name)
      result
    rescue StandardError, java.lang.Exception => e
      raise Interrupt if Explanation.interrupted?(e)

      message = Explanation.of_command(e, name, args, @commands)
      raise Error, message if stop_at_error?

      @layout.error(message)
      nil
    ensure
      @layout.took(Process.clock_gettime(Process::CLOCK_MONOTONIC) - started) unless $!.is_a?(Interrupt)
    end

    private

    def check_arity(name, args)
      kinds = @commands.method(name).parameters.map(&:first)
      most = kinds.include?(:rest) ? nil : kinds.size
      return if (kinds.count(:req)..most).cover?(args.size)

      raise Error, "#{name} cannot take #{args.size} argument(s).\nUse: #{Help.usage(name)}"
    end
  end
end
