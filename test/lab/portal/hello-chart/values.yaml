text: Hello
image: atoll.local/toolbox:lab
