# Keeps a journal of ExUnit's tests beside this file.
defmodule GitVowFormatter do
  use GenServer

  def init(_options), do: {:ok, nil}

  def handle_cast({:suite_started, _}, _), do: note("start")
  def handle_cast({:suite_finished, _}, _), do: note("end")
  def handle_cast({:suite_finished, _, _}, _), do: note("end")

  def handle_cast({:test_finished, test}, _) do
    {outcome, output} = outcome(test)
    name = "#{test.tags.file}::#{title(test)}"
    note(~s({"name": "#{escape(name)}", "outcome": "#{outcome}", "output": "#{escape(output)}"}))
  end

  def handle_cast(_event, _), do: {:noreply, nil}

  defp outcome(%{state: nil}), do: {"passed", ""}

  defp outcome(%{state: {:failed, failures}} = test) do
    text = ExUnit.Formatter.format_test_failure(test, failures, 1, 80, fn _, it -> it end)
    kinds = for {_, %kind{}, _} <- failures, do: inspect(kind) <> "\n"
    {"failed", "#{kinds}#{text}"}
  end

  # Its module's set-up failed, which the usual formatter prints.
  defp outcome(%{state: {:invalid, _}}), do: {"failed", ""}
  defp outcome(_test), do: {"skipped", ""}

  # A doctest's number changes whenever another is added above it.
  defp title(%{name: name, tags: %{test_type: :doctest} = tags}) do
    String.replace("#{name}", ~r/\((\d+)\)$/, "(line #{Map.get(tags, :doctest_line, "\\1")})")
  end

  defp title(test), do: String.replace_prefix("#{test.name}", "test ", "")

  defp escape(text) do
    for <<byte <- text>>, into: "" do
      if byte < 32 or byte in [?", ?\\], do: "\\u00" <> Base.encode16(<<byte>>), else: <<byte>>
    end
  end

  defp note(line) do
    File.write!(Path.join(__DIR__, "#{:os.getpid()}.exunit"), line <> "\n", [:append])
    {:noreply, nil}
  end
end
