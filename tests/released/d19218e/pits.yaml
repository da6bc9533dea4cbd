extends: zheng-shangyou
end: {target: 4}
