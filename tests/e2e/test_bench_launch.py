"""How a command is started: its shell, its CPUs and its address layout."""
import os

import pytest

HOOKS = ["build", "setup", "prepare", "check", "conclude", "cleanup"]
ADDR_NO_RANDOMIZE = 0x40000


def observe(here, probe, *flags):
    """What the probe prints in the command, and in the hooks."""
    hooks = [word for hook in HOOKS for word in (f"--{hook}", f"{probe} >> hooks")]
    done = here.run("bench", "--runs", 2, *flags, *hooks, f"{probe} >> runs", expect=None)
    if "cannot turn off address randomisation" in done.err:
        pytest.skip("personality(2) is forbidden here")
    assert done.code == 0, done.err
    return set(here.read("runs").split()), set(here.read("hooks").split())


def shell_of(here, *args):
    return here.ask("bench", "--runs", 1, *args)["sampling"][0]["shell"]


def test_a_plain_command_is_a_child_of_the_runner(here):
    here.write("parent", "#!/bin/sh\ncat /proc/$PPID/comm > log\n", 0o755)
    assert shell_of(here, "./parent 'a b' \"c\"") is None
    assert here.read("log") == "perfcase-runner\n"


@pytest.mark.parametrize("command", ["true | true", "true > out", "true $HOME", "true *", "A=1 true", "cd .",
                                     "true; true", "true ~", "true\ntrue", "exit 0", "! false"])
def test_shell_syntax_gets_a_shell(here, command):
    assert shell_of(here, command) == "/bin/sh"


def test_if_one_variant_needs_a_shell_all_get_one(here):
    here.write("bin/true", "#!/bin/sh\necho program >> log\n", 0o755)
    env = {"PATH": f"{here.path}/bin:{here.env['PATH']}"}
    here.run("bench", "--runs", 1, "true", env=env)
    assert here.read("log") == "program\n"
    # A shell has a true of its own.
    here.run("bench", "--runs", 1, "true", "cd .", env=env)
    assert here.read("log") == "program\n"


def test_a_hook_that_needs_a_shell_does_not_give_the_command_one(here):
    assert shell_of(here, "--prepare", "echo a > log", "true") is None
    assert here.read("log") == "a\n"


def test_words_are_split_as_a_shell_would(here):
    assert shell_of(here, "--output", "./out", r"""printf %s/ 'a b' "c\"d" e\ f '' '$x' # g""") is None
    assert here.read("out") == 'a b/c"d/e f//$x/'


def test_a_script_without_an_interpreter_line_runs(here):
    here.write("script", "echo $1 > log\n", 0o755)
    here.run("bench", "--runs", 1, "./script word")
    assert here.read("log") == "word\n"


def test_a_check_keeps_its_pipe_without_a_shell_for_the_command(here):
    assert "check" in here.run("bench", "-N", "--check", "true | false", "true", expect=4).err


def test_the_command_gets_the_environment_and_no_stray_files(here):
    here.run("bench", "--runs", 1, "--output", "./out", "printenv MARK", env={"MARK": "kept"})
    assert here.read("out") == "kept\n"
    here.run("bench", "--runs", 1, "--output", "./out", "ls /proc/self/fd")
    assert here.read("out").split() == ["0", "1", "2", "3"]  # the last is the folder being listed


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two CPUs")
def test_pin_holds_the_command_and_not_its_hooks(here):
    assert observe(here, "nproc", "--pin") == ({"1"}, {str(len(os.sched_getaffinity(0)))})


def test_pin_takes_the_cpu_that_is_named(here):
    cpu = str(min(os.sched_getaffinity(0)))
    assert observe(here, "grep Cpus_allowed_list /proc/self/status | cut -f2", f"--pin={cpu}")[0] == {cpu}


def test_no_aslr_holds_the_command_and_not_its_hooks(here):
    runs, hooks = observe(here, "cat /proc/self/personality", "--no-aslr")
    assert {int(flags, 16) & ADDR_NO_RANDOMIZE for flags in runs} == {ADDR_NO_RANDOMIZE}
    assert {int(flags, 16) & ADDR_NO_RANDOMIZE for flags in hooks} == {0}
