project('paint', 'c', meson_version: '>=0.57')

enumsmith = find_program('enumsmith')
schemas = files('schema/color.yaml', 'schema/names.yaml')

# The outputs, the files on which their list rests, and the folders that lead to the scanned headers.
lists = {}
foreach kind, options : {'outputs': [], 'inputs': ['--inputs'], 'folders': ['--include-dirs']}
  asked = run_command(
    enumsmith, 'outputs', options, '--out-dir', meson.current_build_dir(), schemas,
    check: false,
  )
  assert(asked.returncode() == 0, asked.stderr())
  lists += {kind: asked.stdout() == '' ? [] : asked.stdout().strip().split('\n')}
endforeach

fs = import('fs')
outputs = []
foreach path : lists['outputs']
  assert(
    fs.is_samepath(fs.parent(path), meson.current_build_dir()),
    'Meson cannot declare an output in a folder: ' + path + '. Give it a plain name. For $header, '
    + 'name each folder of headers in the paths of the scan, and not the folder above them.',
  )
  outputs += fs.name(path)
endforeach

# Meson configures again when a file that it has read changes.
foreach path : lists['inputs']
  unused = fs.read(path, encoding: 'latin-1')
endforeach

includes = []
foreach folder : lists['folders']
  includes += '-I' + folder
endforeach

enums = custom_target(
  'enums',
  input: schemas,
  output: ['enums.stamp', outputs],
  depfile: 'enums.d',
  command: [
    enumsmith, 'generate', '--prune', '@INPUT@', '--out-dir', '@OUTDIR@',
    '--stamp', '@OUTPUT0@', '--depfile', '@DEPFILE@',
  ],
)

executable('paint', 'main.c', enums, c_args: includes)
